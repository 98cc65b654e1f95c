package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"time"
)

// firstUser is the lowest user ID with a history. The others follow it.
const firstUser = 1_000_000

var today = time.Now().UTC().Truncate(24 * time.Hour)

func daysAgo(days int) string { return today.AddDate(0, 0, -days).Format(time.DateOnly) }

// monthsBack returns the first day of the month that lies some months before this one.
func monthsBack(months int) time.Time {
	return time.Date(today.Year(), today.Month()-time.Month(months), 1, 0, 0, 0, 0, time.UTC)
}

// habits returns month bitmaps from a day up to yesterday, for people who come on 60% to 99% of days.
func habits(random *rand.Rand, first time.Time) []map[string]uint32 {
	patterns := make([]map[string]uint32, 500)
	for i := range patterns {
		patterns[i] = map[string]uint32{}
		habit := 0.6 + 0.39*random.Float64()
		for day := first; day.Before(today); day = day.AddDate(0, 0, 1) {
			if random.Float64() < habit {
				patterns[i][day.Format("200601")] |= 1 << (32 - day.Day())
			}
		}
	}
	return patterns
}

// legacyRedis starts a Redis that holds users as the usual recipe does, in sign:<user>:<yyyyMM>.
// The same arguments give the same data.
func (l *lab) legacyRedis(users int, since time.Time) server {
	redis, random := l.redis(), rand.New(rand.NewPCG(*seed, 0))
	patterns := habits(random, since)
	commands, pipe := io.Pipe()
	go func() {
		out := bufio.NewWriter(pipe)
		for user := firstUser; user < firstUser+users; user++ {
			for month, bits := range patterns[random.IntN(len(patterns))] {
				key := fmt.Sprintf("sign:%d:%s", user, month)
				fmt.Fprintf(out, "*3\r\n$3\r\nSET\r\n$%d\r\n%s\r\n$4\r\n%s\r\n", len(key), key, binary.BigEndian.AppendUint32(nil, bits))
			}
		}
		pipe.CloseWithError(out.Flush())
	}()
	load := redisCLI(redis, "--pipe")
	load.Stdin = commands
	run(load)
	return redis
}
