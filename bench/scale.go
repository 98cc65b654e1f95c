package main

import (
	"sync"
	"time"
)

// atScale times tenant-wide queries on many users, with 62 days each and all rules on.
func atScale(l *lab) {
	var found results
	source, kinds := l.legacyRedis(*manyUsers, today.AddDate(0, 0, -62)), storeKinds("redis", "embedded", "cluster")
	for _, kind := range kinds {
		inLab(func(l *lab) {
			product := l.deploy(kind, 1, allRules)
			run(product.importRedis(source))
			timeQueries(product.serve(), &found)
		})
	}
	found.print(rounded(float64(*manyUsers))+" users", kinds)
}

func timeQueries(to server, found *results) {
	// A new server first passes over all users to check their rankings.
	waitFor("the server to go idle", func() bool {
		before := to.cpuTicks()
		time.Sleep(time.Second)
		return to.cpuTicks()-before < 3
	})
	for _, op := range []operation{leaderboard, rank, activity} {
		found.add(op.name, milliseconds(load{operation: op, first: firstUser, count: 50, connections: 1}.against(to).median))
	}
	count := min(perRound, *manyUsers/10)
	for _, op := range []operation{streak, checkIn} {
		timing := inTurns([]load{{operation: op, first: firstUser, count: count}}, []server{to})[0]
		found.add(op.name+", 64 connections", rounded(timing.rate)+"/s")
	}

	lone := load{operation: checkIn, first: firstUser + rounds*count, count: count / 10, connections: 1}
	found.add("checkIn alone, p99", milliseconds(lone.against(to).p99))
	var analyst sync.WaitGroup
	done := make(chan struct{})
	analyst.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				ask(to, activity, 0)
			}
		}
	})
	lone.first += lone.count
	found.add("The same during activity queries", milliseconds(lone.against(to).p99))
	close(done)
	analyst.Wait()
	found.add("Server's memory", to.memory())
}
