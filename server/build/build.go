// Package build tells one build of corbel from another.
package build

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"
)

// headerSize is how far into an executable the linker puts its build id.
const headerSize = 32 << 10

// Identity names the build in an executable file.
type Identity struct {
	// ID differs between any two builds, also of one version.
	ID string `json:"id"`
	// Written is when the file was last written, in nanoseconds since 1970.
	Written int64 `json:"written"`
}

// Newer reports whether b was built or installed after other. Of two builds,
// exactly one is newer; of two copies of one build, neither is.
func (b Identity) Newer(other Identity) bool {
	return b.ID != other.ID && cmp.Or(cmp.Compare(b.Written, other.Written), cmp.Compare(b.ID, other.ID)) > 0
}

// Version returns the version of the running program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Running returns the identity of the running program.
var Running = sync.OnceValues(func() (Identity, error) {
	if b, err := read("/proc/self/exe"); err == nil { // still this program after an upgrade has replaced its file
		return b, nil
	}
	return Installed()
})

// Installed returns the identity of the file that is now at the running program's path.
func Installed() (Identity, error) {
	path, err := os.Executable()
	if err != nil {
		return Identity{}, err
	}
	return read(path)
}

func read(path string) (Identity, error) {
	file, err := os.Open(path)
	if err != nil {
		return Identity{}, fmt.Errorf("identify this build: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Identity{}, fmt.Errorf("identify this build: %w", err)
	}
	header := make([]byte, min(headerSize, info.Size()))
	if _, err := io.ReadFull(file, header); err != nil {
		return Identity{}, fmt.Errorf("identify this build: %w", err)
	}
	b := Identity{ID: goBuildID(header), Written: info.ModTime().UnixNano()}
	if b.ID == "" { // reproducible builds leave it out
		b.ID = fmt.Sprint(info.Size(), "-", b.Written)
	}
	return b, nil
}

// goBuildID finds the id in an ELF note, or at the start of the code in other formats.
func goBuildID(header []byte) string {
	if before, after, ok := bytes.Cut(header, []byte("\x04\x00\x00\x00Go\x00\x00")); ok && len(before) >= 4 {
		size := int(binary.LittleEndian.Uint32(before[len(before)-4:]))
		return string(after[:min(size, len(after))])
	}
	_, after, _ := bytes.Cut(header, []byte("\xff Go build ID: \""))
	id, _, _ := bytes.Cut(after, []byte(`"`))
	return string(id)
}
