package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// BackupSuffix ends the name of every backup.
const BackupSuffix = ".bak"

// Backup keeps a file that is about to be replaced, under the first free name
// of FILE.bak, FILE.2.bak, FILE.3.bak and so on.
func (g *Group) Backup(path string) (string, error) {
	original, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	for n, backup := 2, path+BackupSuffix; ; n, backup = n+1, fmt.Sprintf("%s.%d%s", path, n, BackupSuffix) {
		earlier, err := os.Lstat(backup)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if os.Link(path, backup) == nil {
				return backup, nil
			}
			return backup, g.copy(path, backup)
		case err != nil:
			return "", err
		case os.SameFile(original, earlier): // a killed run got this far
			return backup, nil
		}
	}
}

// copy serves file systems that have no hard links.
func (g *Group) copy(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	backup, err := g.createLike(to, from)
	if err != nil {
		return err
	}
	defer backup.Discard()
	if _, err := io.Copy(backup.File, original); err != nil {
		return err
	}
	return backup.CommitDurably(func() error {
		if _, err := os.Lstat(to); err == nil {
			return fs.ErrExist
		}
		return nil
	})
}
