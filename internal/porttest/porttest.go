// Package porttest gives tests loopback ports that stay theirs.
package porttest

import (
	"math/rand/v2"
	"net"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// These lie below the ports that systems give to connections and to listeners on port 0. One of
// those could be taken before a server has started on it, or while the server is down.
const firstPort, portCount = 20_000, 10_000

// Address is Reserve, with the host.
func Address(t testing.TB) string { return loopback(Reserve(t)) }

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// Reserve returns a loopback port that no other test takes until this one ends. Holding the UDP
// port of the same number tells the tests of other packages, which run in other processes.
func Reserve(t testing.TB) int {
	t.Helper()
	for _, offset := range rand.Perm(portCount) {
		address := loopback(firstPort + offset)
		reservation, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = reservation.Close() })
		if listener, err := net.Listen("tcp", address); err == nil {
			require.NoError(t, listener.Close())
			return firstPort + offset
		}
	}
	require.FailNow(t, "no loopback port is free")
	return 0
}
