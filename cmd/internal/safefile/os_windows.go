package safefile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// OpenInput opens a regular file that no other program is writing, and keeps writers out.
func OpenInput(path string, _ bool) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, windows.FILE_SHARE_READ, nil,
		windows.OPEN_EXISTING, windows.FILE_FLAG_SEQUENTIAL_SCAN, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, ErrLocked
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// HasWriter is false, since OpenInput has refused any file that has one.
func HasWriter(*os.File) bool { return false }

// lockTemporary has nothing to do: Windows removes no file that is open.
func lockTemporary(*os.File) (release func(), err error) { return func() {}, nil }

func removeOrphan(temporary string) error {
	err := os.Remove(temporary)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return errBeingWritten
	}
	return err
}

const umask = 0

// AccessOf sets no limit: as with copy, a new file takes the access list of its folder.
func AccessOf(string, fs.FileInfo) Access { return Access{} }

func (Access) apply(*os.File) error { return nil }

func (Access) makeFolder(path string) error { return os.Mkdir(path, 0o777) }

func inheritAccess(f *os.File, model string, info fs.FileInfo, _ Access) error {
	if info.Mode()&0o200 == 0 {
		return errors.New("the file is read-only")
	}
	// Where lists cannot be read or set, the file has that of its folder.
	if descriptor, err := windows.GetNamedSecurityInfo(model, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION); err == nil {
		parts := windows.SECURITY_INFORMATION(windows.DACL_SECURITY_INFORMATION)
		if control, _, _ := descriptor.Control(); control&windows.SE_DACL_PROTECTED != 0 {
			parts |= windows.PROTECTED_DACL_SECURITY_INFORMATION
		}
		if list, _, err := descriptor.DACL(); err == nil {
			_ = windows.SetNamedSecurityInfo(f.Name(), windows.SE_FILE_OBJECT, parts, nil, nil, list, nil)
		}
	}
	return nil
}

func hasOtherNames(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	var info windows.ByHandleFileInformation
	return windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info) != nil || info.NumberOfLinks > 1
}

// renameIf tries for two seconds, since virus scanners and indexers hold new files open.
func renameIf(from, to string, stillWanted func() error) error {
	for deadline := time.Now().Add(2 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if err := stillWanted(); err != nil {
			return err
		}
		err := os.Rename(from, to)
		inUse := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if !inUse || time.Now().After(deadline) {
			return err
		}
	}
}

// syncFolder has nothing to do: NTFS journals renames in order.
func syncFolder(string) {}

// IsClosedPipe reports whether a write failed because its reader has gone.
func IsClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_NO_DATA) || errors.Is(err, windows.ERROR_BROKEN_PIPE) ||
		errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}

// IsUntrusted is false, since Windows has no sticky folders.
func IsUntrusted(_, _ string, _ fs.FileInfo) bool { return false }

// HiddenFolders lists the folders that [MakeHiddenFolder] may have made at path.
func HiddenFolders(path string, _ fs.FileInfo) []string { return []string{path} }

// MakeHiddenFolder makes a folder that listings pass over, and returns its path.
func MakeHiddenFolder(path string, _ Access) (string, error) {
	if err := os.Mkdir(path, 0o777); err != nil {
		return path, ignoreExisting(err)
	}
	if name, err := windows.UTF16PtrFromString(path); err == nil {
		_ = windows.SetFileAttributes(name, windows.FILE_ATTRIBUTE_HIDDEN)
	}
	return path, nil
}

// WidenPipe does nothing on this system.
func WidenPipe(*os.File) {}

// Created returns when a file was made, or the zero time if that is unknown.
func Created(f *os.File) time.Time {
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info) != nil {
		return time.Time{}
	}
	return time.Unix(0, info.CreationTime.Nanoseconds())
}
