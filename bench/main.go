// Command bench times the Rollcall in the folder above, through its real binary, and prints
// Markdown tables. It starts all that it needs on loopback. It needs Linux, redis-server and,
// for the peers, Node.js.
//
//	go run . [-users N] [-seed N] [-soak DURATION] [SUITE...]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the users' histories")
	manyUsers = flag.Int("users", 1_000_000, "users in the scale and commands suites")
	soakTime  = flag.Duration("soak", 10*time.Minute, "length of the soak suite")
	onlyStore = flag.String("store", "", "run on one store only: redis, embedded or cluster")
)

type suite struct {
	name string
	run  func(*lab)
}

var suites = []suite{
	{"peers", againstPeers},
	{"operations", everyOperation},
	{"variations", variations},
	{"scale", atScale},
	{"commands", commands},
	{"subscriptions", subscriptions},
	{"soak", soak},
}

func main() {
	log.SetFlags(0)
	var names []string
	for _, each := range suites {
		names = append(names, each.name)
	}
	flag.Usage = func() {
		log.Printf("usage: go run . [flags] [all | %s]...\nThe default suite is peers.", strings.Join(names, " | "))
		flag.PrintDefaults()
	}
	flag.Parse()
	wanted := flag.Args()
	if len(wanted) == 0 {
		wanted = names[:1]
	} else if slices.Contains(wanted, "all") {
		wanted = names
	}
	for _, name := range wanted {
		index := slices.Index(names, name)
		if index < 0 {
			flag.Usage()
			os.Exit(2)
		}
		fmt.Printf("\n## %s\n", name)
		inLab(suites[index].run)
	}
}

// must ends a run whose set-up failed. Deferred clean-up still happens.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
