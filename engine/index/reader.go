package index

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// reader reads files without leaving the checkout. It keeps the last folder
// open, since os.Root walks every part of a path on each call.
type reader struct {
	root, dir *os.Root
	dirName   string
	buffer    bytes.Buffer
}

func (r *reader) enter(name string) (base string, err error) {
	if dir := path.Dir(name); r.dir == nil || dir != r.dirName {
		r.leave()
		r.dirName = dir
		r.dir, err = r.root.OpenRoot(dir + "/.") // the "." makes a file in the folder's place an ENOTDIR
	}
	return path.Base(name), err
}

func (r *reader) leave() {
	if r.dir != nil {
		_ = r.dir.Close() // it was only read
		r.dir = nil
	}
}

func (r *reader) stat(name string) (fs.FileInfo, error) {
	base, err := r.enter(name)
	if err != nil {
		return nil, err
	}
	return r.dir.Lstat(base)
}

// read returns up to MaxFileSize bytes, which are good until the next read.
func (r *reader) read(name string) ([]byte, error) {
	base, err := r.enter(name)
	if err != nil {
		return nil, err
	}
	file, err := r.dir.OpenFile(base, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe may have taken the file's place
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r.buffer.Reset()
	_, err = r.buffer.ReadFrom(io.LimitReader(file, MaxFileSize))
	return r.buffer.Bytes(), err
}
