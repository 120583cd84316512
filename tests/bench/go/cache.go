package main

import (
	"fmt"
	"os"
	"slices"
	"time"
)

type item struct {
	value           []byte
	flags, checksum uint64
}

type cacheEntry struct {
	item                       *item
	key, version, hits, expiry uint64
}

func newCacheEntry(key uint64, r *random) *cacheEntry {
	return &cacheEntry{item: &item{value: make([]byte, 32+r.next()%480)}, key: key}
}

func cache(slotCount int) {
	requests := 500_000
	if len(os.Args) > 3 {
		requests = parseCount(os.Args[3])
	}
	var r random
	slots := make([]*cacheEntry, slotCount)
	for key := range slots {
		slots[key] = newCacheEntry(uint64(key), &r)
	}

	latencies := make([]time.Duration, requests)
	began := time.Now()
	var elapsed time.Duration
	for request := range latencies {
		for range 16 {
			key := r.next() % uint64(slotCount)
			slots[key] = newCacheEntry(key, &r)
		}
		now := time.Since(began)
		latencies[request] = now - elapsed
		elapsed = now
	}

	cycles := memStats().NumGC
	slices.Sort(latencies)
	fmt.Printf("p50_us=%.2f p99_us=%.2f p999_us=%.2f max_us=%.2f wall_ms=%.3f cycles=%d\n",
		microseconds(latencies[requests/2]), microseconds(latencies[requests*99/100]),
		microseconds(latencies[requests*999/1000]), microseconds(latencies[requests-1]),
		milliseconds(elapsed), cycles)
}
