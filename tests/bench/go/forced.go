package main

import (
	"fmt"
	"log"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// timeForcedCycles builds a heap with GOGC off and collects it. runtime.GC includes the sweep.
func timeForcedCycles(build func() any) {
	debug.SetGCPercent(-1)
	root := build()
	runtime.GC()

	durations := make([]time.Duration, 9)
	for i := range durations {
		began := time.Now()
		runtime.GC()
		durations[i] = time.Since(began)
	}
	slices.Sort(durations)
	fmt.Printf("cycle_ms=%.3f objects=%d\n", milliseconds(durations[len(durations)/2]),
		memStats().HeapObjects)
	runtime.KeepAlive(root)
}

func memStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

func markTree(depth int) {
	timeForcedCycles(func() any { return newTree(depth) })
}

type vertex struct {
	edges      [4]*vertex
	id, weight int64
}

func markGraph(count int) {
	timeForcedCycles(func() any {
		vertices := make([]*vertex, count)
		for i := range vertices {
			vertices[i] = new(vertex)
		}
		var r random
		for i, v := range vertices {
			v.id = int64(i)
			v.edges[0] = vertices[(i+1)%count]
			for edge := 1; edge < len(v.edges); edge++ {
				v.edges[edge] = vertices[r.next()%uint64(count)]
			}
		}
		return vertices[0]
	})
}

type list struct {
	next  *list
	value int64
}

// Inlined, the nodes that descend asks for could end up on its stack.
//
//go:noinline
func newList(length int) (head *list) {
	for i := range length {
		head = &list{head, int64(i)}
	}
	return head
}

func markList(length int) {
	timeForcedCycles(func() any { return newList(length) })
}

type tableEntry struct {
	next  *tableEntry
	key   uint64
	value []byte
}

func newTable(count int) []*tableEntry {
	buckets := make([]*tableEntry, (count+1)/2)
	var r random
	for range count {
		key := r.next()
		bucket := &buckets[key%uint64(len(buckets))]
		*bucket = &tableEntry{*bucket, key, make([]byte, 16+r.next()%112)}
	}
	return buckets
}

func markTable(count int) {
	timeForcedCycles(func() any { return newTable(count) })
}

func descend(frames int, arriving *sync.WaitGroup, release chan struct{}) {
	first, second := newList(1), newList(1)
	if frames > 1 {
		descend(frames-1, arriving, release)
	} else {
		arriving.Done()
		<-release
	}
	runtime.KeepAlive(first)
	runtime.KeepAlive(second)
}

func parked(count int) {
	timeForcedCycles(func() any {
		release := make(chan struct{})
		var arriving sync.WaitGroup
		arriving.Add(count)
		for range count {
			go descend(17, &arriving, release)
		}
		arriving.Wait()
		return release
	})
}

// dump is no twin: it writes the heap of mark-table to a file, for Tricolor to load and mark.
func dump(count int) {
	file := createArgument()
	table := newTable(count)
	runtime.GC()
	debug.WriteHeapDump(file.Fd())
	runtime.KeepAlive(table)
	if err := file.Close(); err != nil {
		log.Fatal(err)
	}
}
