//go:build !linux

package watch

import "errors"

// reliable refuses systems other than Linux: kqueue holds a descriptor for each
// file, and gives no order between the events of different folders.
func reliable(string) error { return errors.New("files are watched on Linux only") }
