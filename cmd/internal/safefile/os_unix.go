//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// OpenInput opens a regular file that no other program has locked, and locks it in turn.
func OpenInput(path string, toReplace bool) (*os.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	how := unix.LOCK_SH
	if toReplace {
		how = unix.LOCK_EX
	}
	holder := unix.Flock_t{Type: unix.F_RDLCK}
	if !tryLock(f, how) || unix.FcntlFlock(f.Fd(), unix.F_GETLK, &holder) == nil && holder.Type != unix.F_UNLCK {
		f.Close()
		return nil, ErrLocked
	}
	return f, nil
}

// tryLock fails only if another holds the lock: not every file system has locks.
func tryLock(f *os.File, how int) bool {
	return !errors.Is(unix.Flock(int(f.Fd()), how|unix.LOCK_NB), unix.EWOULDBLOCK)
}

// claim marks a temporary file as live until release, even after it is closed.
func claim(f *os.File) (release func(), err error) {
	if !tryLock(f, unix.LOCK_EX) {
		return nil, errBeingWritten
	}
	if info, err := f.Stat(); err != nil || Unchanged(f.Name(), info) != nil {
		return nil, errBeingWritten
	}
	held, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	return func() { unix.Close(held) }, err
}

func removeOrphan(temporary string) error {
	f, err := os.OpenFile(temporary, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	release, err := claim(f)
	if err != nil {
		return err
	}
	defer release()
	return os.Remove(temporary)
}

func copyPermissions(f *os.File, model string, info fs.FileInfo) error {
	mode, owner := info.Mode().Perm(), info.Sys().(*syscall.Stat_t)
	if f.Chown(int(owner.Uid), int(owner.Gid)) != nil && f.Chown(-1, int(owner.Gid)) != nil {
		mode = mode&^0o070 | mode&0o007<<3 // our own group gets only what everyone had
	}
	copyAccessList(f, model)
	if err := f.Chmod(mode); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil // the file system sets one mode for all its files
}

func hasOtherNames(path string) bool {
	var stat unix.Stat_t
	return unix.Stat(path, &stat) != nil || stat.Nlink > 1
}

func renameIf(from, to string, stillWanted func() error) error {
	if err := stillWanted(); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync() // some file systems cannot, and the rename is done
		folder.Close()
	}
}

// IsClosedPipe reports whether a write failed because its reader has gone.
func IsClosedPipe(err error) bool { return errors.Is(err, unix.EPIPE) }

// MakeHiddenFolder makes a folder whose name starts with a dot, open to the same users as its parent.
func MakeHiddenFolder(path string) error {
	parent, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return ignoreExisting(err)
	}
	syncFolder(filepath.Dir(path))
	folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer folder.Close()
	return copyPermissions(folder, filepath.Dir(path), parent)
}
