package daemon

import "syscall"

// peerPID returns the process at the other end of a socket, or 0 if it is out of sight.
func peerPID(fd int) int {
	peer, err := syscall.GetsockoptUcred(fd, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil {
		return 0
	}
	return int(peer.Pid)
}
