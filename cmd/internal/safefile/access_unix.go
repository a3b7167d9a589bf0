//go:build unix

package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// umask can only be read by setting it, so that is done before any file is made.
var umask = func() fs.FileMode {
	mask := unix.Umask(0o077)
	unix.Umask(mask)
	return fs.FileMode(mask)
}()

// AccessOf returns who may use the file at path, which info describes.
func AccessOf(path string, info fs.FileInfo) Access {
	return Access{fs.ModePerm &^ info.Mode(), ownerOf(info), int(info.Sys().(*syscall.Stat_t).Gid), accessList(path)}
}

func ownerOf(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }

func (a Access) apply(f *os.File) error {
	if f.Chown(a.owner, a.group) != nil && f.Chown(-1, a.group) != nil {
		a = a.inAnyGroup()
	}
	if setAccessList(f, a.list) != nil {
		a = a.inAnyGroup()
	}
	mode := a.mode()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		mode |= info.Mode() & fs.ModeSetgid
	}
	if err := f.Chmod(mode); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil // the file system sets one mode for all its files
}

func inheritAccess(f *os.File, model string, info fs.FileInfo, source Access) error {
	return AccessOf(model, info).Limit(source).apply(f)
}

func (a Access) makeFolder(path string) error {
	if err := os.Mkdir(path, 0o700); err != nil {
		return err
	}
	folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer folder.Close()
	return a.apply(folder)
}

// stickyFolder returns the folder's details if its users cannot replace each other's files.
func stickyFolder(path string) (fs.FileInfo, bool) {
	info, err := os.Stat(path)
	return info, err == nil && info.Mode()&fs.ModeSticky != 0
}

func isOurFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && ownerOf(info) == os.Geteuid()
}

func personalFolder(path string, user int) string { return fmt.Sprintf("%s.%d", path, user) }

// trustedUsers are those who could replace file if it were in a sticky folder.
func trustedUsers(folder, file fs.FileInfo) []int {
	return slices.Compact([]int{os.Geteuid(), ownerOf(file), ownerOf(folder), 0})
}

// IsUntrusted reports whether the file at path, in or below folder, may be the
// work of a user who could not replace file. Only a sticky folder has such users.
func IsUntrusted(path, folder string, file fs.FileInfo) bool {
	parent, sticky := stickyFolder(folder)
	if !sticky {
		return false
	}
	info, err := os.Lstat(path)
	return err != nil || !info.Mode().IsRegular() || !slices.Contains(trustedUsers(parent, file), ownerOf(info))
}

// HiddenFolders lists the folders that [MakeHiddenFolder] may have made at path for a file.
func HiddenFolders(path string, file fs.FileInfo) (folders []string) {
	if parent, sticky := stickyFolder(filepath.Dir(path)); sticky {
		for _, user := range trustedUsers(parent, file) {
			folders = append(folders, personalFolder(path, user))
		}
	}
	return append(folders, path)
}

// MakeHiddenFolder makes a folder for notes on the file beside it that source describes, and
// returns its path. All who may replace that file can use it, and only its readers can list it.
// In a sticky folder each user has their own: if path is another's, it is path.UID.
func MakeHiddenFolder(path string, source Access) (string, error) {
	parent, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	a, sticky := AccessOf(filepath.Dir(path), parent), parent.Mode()&fs.ModeSticky != 0
	if sticky {
		a = Access{denied: 0o066, owner: os.Geteuid(), group: os.Getegid()}
		personal := personalFolder(path, a.owner)
		if _, err := os.Lstat(path); err == nil && !isOurFolder(path) || isOurFolder(personal) {
			path = personal
		}
	}
	if source.isPrivate() {
		a.denied |= 0o044
		if !sticky || source.owner == a.owner {
			a.denied |= a.denied & 0o022 >> 1 // who cannot write here has no need to enter
		}
	}
	switch err := a.makeFolder(path); {
	case !errors.Is(err, fs.ErrExist):
		syncFolder(filepath.Dir(path))
		return path, err
	case sticky && !isOurFolder(path):
		return "", fmt.Errorf("%s belongs to another user; have it removed, or move the file to a folder of your own", path)
	}
	if old, err := os.Lstat(path); err == nil && old.IsDir() && (sticky || source.isPrivate()) {
		// Only its owner can, and in a sticky folder that is us.
		_ = os.Chmod(path, old.Mode()&^(a.denied&0o066)|a.mode()&0o011)
	}
	return path, nil
}
