package main

import "time"

// soak keeps reads and first check-ins coming, with a new token for each user, and samples memory.
func soak(l *lab) {
	const batch, samples = 5_000, 5
	var found results
	kinds := storeKinds("redis", "embedded")
	var servers []server
	for _, kind := range kinds {
		servers = append(servers, l.deploy(kind, 1, allRules).serve())
	}
	start, user := time.Now(), firstUser
	for sample := 1; sample <= samples; sample++ {
		until := *soakTime * time.Duration(sample) / samples
		for ; time.Since(start) < until; user += batch {
			for _, each := range servers {
				for _, op := range []operation{streak, checkIn, widget} {
					load{operation: op, first: user, count: batch, tokens: true}.against(each)
				}
			}
		}
		for _, each := range servers {
			found.add(until.String()+", "+rounded(float64(user-firstUser))+" users", each.memory())
		}
	}
	found.print("Server's memory after", kinds)
}
