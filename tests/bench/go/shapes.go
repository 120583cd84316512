package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"time"
)

func newNodes(count int) []*list {
	nodes := make([]*list, count)
	for i := range nodes {
		nodes[i] = &list{value: int64(i)}
	}
	return nodes
}

func array(count int) {
	timeForcedCycles(func() any { return newNodes(count) })
}

type wideObject struct {
	edges   [32]*wideObject
	numbers [95]int64
}

func wide(count int) {
	timeForcedCycles(func() any {
		all := make([]*wideObject, count)
		for i := range all {
			all[i] = new(wideObject)
		}
		var r random
		for _, object := range all {
			for edge := range object.edges {
				object.edges[edge] = all[r.next()%uint64(count)]
			}
		}
		return all
	})
}

type cell struct {
	other   *cell
	numbers [7]int64
}

func sparse(count int) {
	const cellsASpan = 128
	timeForcedCycles(func() any {
		kept := make([]*cell, count)
		for i := range count * cellsASpan {
			kept[i/cellsASpan] = new(cell)
		}
		var r random
		for _, c := range kept {
			c.other = kept[r.next()%uint64(count)]
		}
		return kept
	})
}

func stores(count int) {
	debug.SetGCPercent(-1)
	nodes := newNodes(count)
	go func() {
		for {
			runtime.GC()
		}
	}()

	var r random
	began := time.Now()
	for range 64 {
		for _, node := range nodes {
			node.next = nodes[r.next()%uint64(count)]
		}
	}
	wall := time.Since(began)
	var check int64
	for _, node := range nodes {
		check += node.next.value
	}
	fmt.Printf("check=%d wall_ms=%.3f cycles=%d\n", check, milliseconds(wall), memStats().NumGC)
}
