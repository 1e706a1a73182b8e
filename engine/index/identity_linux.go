package index

import (
	"io/fs"
	"syscall"
)

// identity returns when a file's inode last changed, and its number.
func identity(info fs.FileInfo) (changed, inode int64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctim.Nano(), int64(stat.Ino)
}
