package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"corbel/engine/disk"
)

// path returns the file that a word of the command line names, as if corbel had been started in the folder of -C.
func (a *app) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.dir, name)
}

func (a *app) absolute(name string) (string, error) { return filepath.Abs(a.path(name)) }

// output replaces a file whole or not at all, or for "-" writes to standard output.
func (a *app) output(file, text string) error {
	if file == "-" {
		_, err := io.WriteString(a.out, text)
		return err
	}
	file = a.path(file)
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() { // a link, a pipe or a device must stay one
		return os.WriteFile(file, []byte(text), 0o666)
	}
	return disk.WriteFile(file, []byte(text), 0o666)
}

// checkOutput refuses, before long work, a file that output would not find a place for.
func (a *app) checkOutput(file string) error {
	if file == "-" {
		return nil
	}
	full := a.path(file)
	if disk.IsFolder(full) {
		return fmt.Errorf("%s is a folder; name a file to write", file)
	} else if !disk.IsFolder(filepath.Dir(full)) {
		return fmt.Errorf("there is no folder to write %s in", file)
	}
	return nil
}
