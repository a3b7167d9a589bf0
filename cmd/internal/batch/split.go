package batch

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

// A splitter gathers a job's many files in a hidden folder, until all are written.
type splitter struct {
	run    *run
	folder string

	// index lists the files in order, on disk since there may be millions.
	index   *safefile.File
	names   *bufio.Writer
	staging string
	// existed is set when the folder was there before, so that it cannot be swapped whole.
	existed bool
}

type discardedFile struct{ io.Writer }

func (discardedFile) Close() error { return nil }

func (s *splitter) create(name string) (file io.WriteCloser, err error) {
	if s.run.DryRun {
		return discardedFile{io.Discard}, nil
	}
	if err = s.begin(); err == nil {
		s.names.WriteString(name + "\n")
		err = s.run.files.Step(func() (err error) {
			file, err = os.Create(filepath.Join(s.staging, name))
			return err
		})
	}
	return file, cannotWrite(filepath.Join(s.folder, name), err)
}

func (s *splitter) begin() (err error) {
	if s.index != nil {
		return nil
	}
	beside := filepath.Clean(s.folder)
	if s.existed = isFolder(s.folder); s.existed {
		beside = filepath.Join(s.folder, ".split")
	} else if err := os.MkdirAll(filepath.Dir(beside), 0o777); err != nil {
		return err
	}
	if s.index, err = s.run.files.Create(beside); err != nil {
		return err
	}
	s.names = bufio.NewWriter(s.index)
	s.staging, err = s.index.Folder()
	return err
}

func (s *splitter) commit() error {
	if s.run.DryRun {
		return nil
	}
	err := s.begin()
	switch {
	case err != nil:
	case s.existed:
		if err = cmp.Or(s.names.Flush(), s.setAsideSurplus()); err == nil {
			err = s.moveIn()
		}
	default:
		err = safefile.Rename(s.staging, filepath.Clean(s.folder))
	}
	return cannotWrite(s.folder, err)
}

// setAsideSurplus renames the numbered files of an earlier run that this one will not replace.
func (s *splitter) setAsideSurplus() error {
	folder, err := os.Open(s.folder)
	if err != nil {
		return err
	}
	defer folder.Close()
	for {
		names, err := folder.Readdirnames(1000)
		if errors.Is(err, io.EOF) {
			return nil
		}
		for _, name := range names {
			if path := filepath.Join(s.folder, name); err == nil && s.isSurplus(name) {
				err = safefile.Rename(path, path+staleSuffix)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (s *splitter) isSurplus(name string) bool {
	if strings.TrimLeft(name, "0123456789") != s.run.Extension || name[0] != '0' {
		return false
	}
	_, err := os.Lstat(filepath.Join(s.staging, name))
	return errors.Is(err, fs.ErrNotExist)
}

// moveIn keeps the files' order, for a program that is watching the folder.
func (s *splitter) moveIn() error {
	names := bufio.NewScanner(io.NewSectionReader(s.index, 0, math.MaxInt64))
	for names.Scan() {
		if err := safefile.Rename(filepath.Join(s.staging, names.Text()), filepath.Join(s.folder, names.Text())); err != nil {
			return err
		}
	}
	return names.Err()
}

func (s *splitter) discard() {
	if s.index != nil {
		s.index.Discard()
		s.index = nil
	}
}
