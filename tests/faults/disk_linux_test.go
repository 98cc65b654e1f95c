package faults

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A limit on file size stands in for a full disk, which takes privileges to make.
func TestFillTheEmbeddedStoresDisk(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "rollcall.db")
	l := startLoad(t, path)
	var unlimited unix.Rlimit
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &unlimited))
	// First the file cannot grow. Then a commit fails midway, after some of its pages were written.
	for _, divisor := range []int64{1, 4} {
		file, err := os.Stat(path)
		require.NoError(t, err)
		full := unix.Rlimit{Cur: uint64(file.Size() / divisor), Max: unlimited.Max}
		require.NoError(t, unix.Prlimit(l.server.PID(), unix.RLIMIT_FSIZE, &full, nil))
		l.await(&l.unavailable, 30)
		l.requireReads()

		require.NoError(t, unix.Prlimit(l.server.PID(), unix.RLIMIT_FSIZE, &unlimited, nil))
		l.await(&l.acknowledged, 100)
	}
	assert.Zero(t, l.unanswered.Load())
	l.server.Kill()
	l.serve(path)
	assert.Zero(t, l.audit())
}
