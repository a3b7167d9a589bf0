package safefile

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// HasWriter reports whether some program is known to have the file open for writing.
func HasWriter(f *os.File) bool {
	_, err := unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
	}
	var system unix.Statfs_t
	if !errors.Is(err, unix.EAGAIN) || unix.Fstatfs(int(f.Fd()), &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false // these refuse leases for reasons of their own
	}
	return true
}

func copyAccessList(f *os.File, model string) {
	const attribute = "system.posix_acl_access"
	list := make([]byte, 4096)
	if n, err := unix.Getxattr(model, attribute, list); err == nil {
		_ = unix.Fsetxattr(int(f.Fd()), attribute, list[:n], 0)
	} else if errors.Is(err, unix.ENODATA) {
		_ = unix.Fremovexattr(int(f.Fd()), attribute) // the folder's default list
	}
}

// WidenPipe lets a pipe hold more, so that its two ends take turns less often.
func WidenPipe(f *os.File) { _, _ = unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, 1<<20) }

// Created returns when a file was made, or the zero time if that is unknown.
func Created(f *os.File) time.Time {
	var stat unix.Statx_t
	if unix.Statx(int(f.Fd()), "", unix.AT_EMPTY_PATH, unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
}
