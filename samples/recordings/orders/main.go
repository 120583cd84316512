// Orders is a toy service that writes the three kinds of file that Tricolor reads from Go.
//
//	GODEBUG=gctrace=1 orders -trace orders.trace -dump orders.dump 2>orders.log
//
// Clerks price orders, which makes garbage, and file them in a ledger that keeps the latest, which
// makes a live heap that grows and then levels off.
package main

import (
	"container/list"
	"context"
	"flag"
	"log"
	"math/rand"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/trace"
	"strconv"
	"sync"
	"time"
)

type item struct {
	name  string
	cents int
}

type order struct {
	id      int
	items   []*item
	receipt []byte
}

// ledger finds an order by its id, and drops the oldest when it is full.
type ledger struct {
	sync.Mutex
	byID     map[int]*order
	byAge    list.List
	capacity int
	lastID   int // used by one goroutine only
}

func (l *ledger) file(o *order) {
	l.Lock()
	defer l.Unlock()
	l.byID[o.id] = o
	l.byAge.PushBack(o)
	if l.byAge.Len() > l.capacity {
		delete(l.byID, l.byAge.Remove(l.byAge.Front()).(*order).id)
	}
}

func newItem(dice *rand.Rand) *item {
	return &item{"item " + strconv.Itoa(dice.Intn(1000)), 1 + dice.Intn(5000)}
}

// price keeps the cheapest of many offers for each item.
func price(o *order, dice *rand.Rand) {
	for range 1 + dice.Intn(6) {
		var offers []*item
		for range 40 {
			offers = append(offers, newItem(dice))
		}
		best := offers[0]
		for _, offer := range offers {
			if offer.cents < best.cents {
				best = offer
			}
		}
		o.items = append(o.items, best)
	}
}

func printReceipt(o *order) {
	for _, it := range o.items {
		o.receipt = append(o.receipt, it.name+"\t"+strconv.Itoa(it.cents)+"\n"...)
	}
}

func clerk(ids <-chan int, books *ledger, dice *rand.Rand, done *sync.WaitGroup) {
	defer done.Done()
	for id := range ids {
		ctx, task := trace.NewTask(context.Background(), "order")
		o := &order{id: id}
		trace.WithRegion(ctx, "price", func() { price(o, dice) })
		trace.WithRegion(ctx, "receipt", func() { printReceipt(o) })
		books.file(o)
		task.End()
	}
}

// serve takes orders in bursts, as a service does.
func serve(orders int, books *ledger) {
	const clerks, burst = 8, 100
	ids := make(chan int, burst)
	var done sync.WaitGroup
	for i := range clerks {
		done.Add(1)
		go clerk(ids, books, rand.New(rand.NewSource(int64(i))), &done)
	}
	for i := range orders {
		books.lastID++
		ids <- books.lastID
		if i%burst == 0 {
			time.Sleep(2 * time.Millisecond)
		}
	}
	close(ids)
	done.Wait()
}

func create(path string) *os.File {
	file, err := os.Create(path)
	if err != nil {
		log.Fatal(err)
	}
	return file
}

func main() {
	orders := flag.Int("orders", 6000, "how many orders to take")
	keep := flag.Int("keep", 4000, "how many of them to keep")
	tracePath := flag.String("trace", "", "write an execution trace to this `file`")
	dumpPath := flag.String("dump", "", "write a heap dump to this `file` at the end")
	flag.Parse()

	if *tracePath != "" {
		if err := trace.Start(create(*tracePath)); err != nil {
			log.Fatal(err)
		}
	}
	books := &ledger{byID: map[int]*order{}, capacity: *keep}
	serve(*orders, books)
	trace.Stop()
	if *dumpPath != "" {
		// A dump lists garbage too. This leaves a little, and keeps the file small.
		runtime.GC()
		serve(30, books)
		debug.WriteHeapDump(create(*dumpPath).Fd())
	}
	runtime.KeepAlive(books)
}
