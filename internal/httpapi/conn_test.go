package httpapi

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAConnKeepsItsLatestDeadline(t *testing.T) {
	for name, call := range map[string]func(*conn, []byte) (int, error){"read": (*conn).Read, "write": (*conn).Write} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				near, _ := net.Pipe()
				c := newConn(near)
				expireIn := func(wait time.Duration) { assert.NoError(t, c.SetDeadline(time.Now().Add(wait))) }
				blocks := func(want error) time.Duration {
					start := time.Now()
					_, err := call(c, make([]byte, 2))
					require.ErrorIs(t, err, want)
					return time.Since(start)
				}

				expireIn(time.Second)
				expireIn(time.Minute)
				assert.Equal(t, time.Minute, blocks(os.ErrDeadlineExceeded))

				expireIn(time.Hour)
				time.AfterFunc(time.Second, func() { expireIn(time.Second) })
				assert.Equal(t, 2*time.Second, blocks(os.ErrDeadlineExceeded), "brought forward during the call")

				expireIn(time.Second)
				time.AfterFunc(time.Second/2, func() { assert.NoError(t, c.SetDeadline(time.Time{})) })
				time.AfterFunc(time.Hour, func() { _ = near.Close() })
				assert.Equal(t, time.Hour, blocks(io.ErrClosedPipe), "removed during the call")
			})
		})
	}
}

func TestAConnLosesNoByteToAReaderOfSingleBytes(t *testing.T) {
	near, far := net.Pipe()
	go func() {
		_, _ = io.WriteString(far, "every byte")
		_ = far.Close()
	}()
	text, err := io.ReadAll(iotest.OneByteReader(newConn(near)))
	require.NoError(t, err)
	assert.Equal(t, "every byte", string(text))
}

func TestAClientThatStallsIsCutOff(t *testing.T) {
	server := NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
	}), slog.New(slog.DiscardHandler))
	server.ReadTimeout, server.IdleTimeout = time.Second/4, time.Second/2
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = Serve(server, tcp) }()
	defer server.Close()

	const request = "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\n{}"
	for where, sent := range map[string]string{
		"at once": "", "in the headers": request[:20], "in the body": request[:len(request)-1],
		"after a request": request, "in a second request": request + request[:20],
	} {
		client, err := net.Dial("tcp", tcp.Addr().String())
		require.NoError(t, err)
		require.NoError(t, client.SetDeadline(time.Now().Add(time.Minute)))
		_, err = io.WriteString(client, sent)
		require.NoError(t, err)
		_, err = io.ReadAll(client)
		assert.NotErrorIs(t, err, os.ErrDeadlineExceeded, where)
		require.NoError(t, client.Close())
	}
}
