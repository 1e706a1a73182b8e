package watch

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// reliable refuses file systems that another machine or a host can change unseen.
func reliable(root string) error {
	var mount unix.Statfs_t
	if err := unix.Statfs(root, &mount); err != nil {
		return err
	}
	remote := map[uint32]string{
		unix.NFS_SUPER_MAGIC:  "NFS",
		unix.CIFS_SUPER_MAGIC: "CIFS",
		unix.SMB2_SUPER_MAGIC: "SMB",
		unix.CEPH_SUPER_MAGIC: "Ceph",
		unix.V9FS_MAGIC:       "9P",
		unix.FUSE_SUPER_MAGIC: "FUSE",
		0x786f4256:            "VirtualBox",
	}
	if name, ok := remote[uint32(mount.Type)]; ok {
		return fmt.Errorf("a %s mount does not report every change", name)
	}
	return nil
}
