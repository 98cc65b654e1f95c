package boltstore

import (
	"syscall"

	bolt "go.etcd.io/bbolt"
)

// releasePages takes the file's pages out of the process's resident memory, which a pass over all
// users would otherwise fill with the whole file. They stay in the system's cache. The open
// transaction keeps the mapping in place.
func releasePages(tx *bolt.Tx) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED) // only advice
}
