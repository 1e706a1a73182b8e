package daemon

import "golang.org/x/sys/unix"

// peerPID returns the process at the other end of a socket, or 0 if it is out of sight.
func peerPID(fd int) int {
	pid, err := unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	if err != nil {
		return 0
	}
	return pid
}
