package safefile

import (
	"errors"
	"io/fs"
	"os"
)

// The ways in which another program can be using an input.
var (
	ErrLocked   = errors.New("another program has this file locked or open for writing, so it was left alone")
	ErrChanging = errors.New("the file is still being written, so it was left alone")
)

// Unchanged returns [ErrChanging] unless path still names the file that was seen, as it was then.
func Unchanged(path string, seen fs.FileInfo) error {
	now, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !os.SameFile(now, seen) || now.Size() != seen.Size() || !now.ModTime().Equal(seen.ModTime()) {
		return ErrChanging
	}
	return nil
}
