// Twins does the work of each program in samples/, in plain Go, with objects of the same sizes.
//
//	twins WORKLOAD SIZE [ARGUMENT]
package main

import (
	"log"
	"os"
	"strconv"
	"time"
)

var workloads = map[string]func(size int){
	"mark-tree":  markTree,
	"mark-graph": markGraph,
	"mark-list":  markList,
	"mark-table": markTable,
	"parked":     parked,
	"trees":      trees,
	"cache":      cache,
	"array":      array,
	"wide":       wide,
	"sparse":     sparse,
	"stores":     stores,
	"dump":       dump,
	"trace":      executionTrace,
	"log":        gctraceLog,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 || workloads[os.Args[1]] == nil {
		log.Fatal("usage: twins WORKLOAD SIZE [ARGUMENT]")
	}
	workloads[os.Args[1]](parseCount(os.Args[2]))
}

func parseCount(text string) int {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		log.Fatalf("twins: %q is not a whole number above 0", text)
	}
	return count
}

// random is the state of splitmix64.
type random uint64

func (r *random) next() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func milliseconds(d time.Duration) float64 { return float64(d) / 1e6 }
func microseconds(d time.Duration) float64 { return float64(d) / 1e3 }
