package main

import (
	"fmt"
	"sync"
	"time"
)

type tree struct {
	left, right *tree
}

func newTree(depth int) *tree {
	if depth == 0 {
		return &tree{}
	}
	left, right := newTree(depth-1), newTree(depth-1)
	return &tree{left, right}
}

func (t *tree) count() int {
	if t.left == nil {
		return 1
	}
	return 1 + t.left.count() + t.right.count()
}

func buildTrees(maxDepth int) (check int) {
	for depth := 4; depth <= maxDepth; depth += 4 {
		for range 1 << (maxDepth - depth + 3) {
			check += newTree(depth).count()
		}
	}
	return check
}

func trees(depth int) {
	began := time.Now()
	longLived := newTree(depth)

	var checks [2]int
	var done sync.WaitGroup
	for i := range checks {
		done.Go(func() { checks[i] = buildTrees(depth) })
	}
	done.Wait()

	check := longLived.count() + checks[0] + checks[1]
	wall := time.Since(began)
	fmt.Printf("check=%d wall_ms=%.3f cycles=%d\n", check, milliseconds(wall), memStats().NumGC)
}
