package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"runtime/trace"
	"sync"
	"sync/atomic"
)

func createArgument() *os.File {
	if len(os.Args) < 4 {
		log.Fatal("twins: name the file to write")
	}
	file, err := os.Create(os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
	return file
}

type countedFile struct {
	file  *os.File
	bytes atomic.Int64
}

func (c *countedFile) Write(data []byte) (int, error) {
	c.bytes.Add(int64(len(data)))
	return c.file.Write(data)
}

type message struct {
	previous *message
	body     []byte
}

// executionTrace writes a trace of at least size kB. Clients and servers trade freshly allocated
// messages over channels, so that nearly every event is the scheduler's, as in a busy service.
func executionTrace(size int) {
	const pairs, kept = 64, 1000
	out := &countedFile{file: createArgument()}
	if err := trace.Start(out); err != nil {
		log.Fatal(err)
	}
	var clients sync.WaitGroup
	for range pairs {
		requests, replies := make(chan *message), make(chan *message)
		go func() {
			for request := range requests {
				replies <- &message{request, make([]byte, 200)}
			}
		}()
		clients.Go(func() {
			history := make([]*message, kept)
			for i := 0; out.bytes.Load() < 1000*int64(size); i++ {
				requests <- &message{nil, make([]byte, 100)}
				history[i%kept] = <-replies
			}
		})
	}
	clients.Wait()
	trace.Stop()
}

// gctraceLog writes size made-up lines in the runtime's format. Real ones would take hours.
func gctraceLog(size int) {
	out := bufio.NewWriter(createArgument())
	var dice random
	for cycle := 1; cycle <= size; cycle++ {
		live, pause := 40+dice.next()%20, 10+dice.next()%90
		fmt.Fprintf(out, "gc %d @%.3fs 4%%: 0.0%d+12+0.021 ms clock, 0.1%d+3.1/12/8.4+0.084 ms cpu, "+
			"%d->%d->%d MB, %d MB goal, 0 MB stacks, 0 MB globals, 4 P\n",
			cycle, float64(cycle)/10, pause, pause, 2*live-5, 2*live-1, live, 2*live)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
