package porttest

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAReservedPortIsGivenToNobodyElse(t *testing.T) {
	reserved := map[int]bool{}
	for range 500 { // ports drawn at random would repeat a dozen times
		port := Reserve(t)
		require.NotContains(t, reserved, port)
		reserved[port] = true
	}
	for range 2000 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		require.NoError(t, listener.Close())
		require.NotContains(t, reserved, listener.Addr().(*net.TCPAddr).Port)
	}
}
