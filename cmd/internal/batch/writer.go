package batch

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/cmd/internal/terminal"
)

// A writer writes to a destination, which it opens when it first needs to. With none, it discards.
type writer struct {
	destination
	run     *run
	written int64
	// digest, if set, sums what is written.
	digest *xxhash.Digest

	w      io.Writer
	staged *safefile.File
	// closers are the layers over the file, outermost last.
	closers []func() error
	// buffered is for side outputs, which come a record at a time.
	buffered  bool
	committed bool
}

// A writeError is a failure of the output, for which no input is to blame.
type writeError struct {
	name string
	err  error
}

func (e writeError) Error() string { return fmt.Sprintf("cannot write %s: %v", e.name, e.err) }
func (e writeError) Unwrap() error { return e.err }

// cannotWrite keeps temporary names out of a message.
func cannotWrite(name string, err error) error {
	switch cause := err.(type) { //nolint:errorlint // only the outermost layer names the temporary file
	case nil, writeError:
		return err
	case *fs.PathError:
		err = cause.Err
	case *os.LinkError:
		err = cause.Err
	}
	if errors.Is(err, safefile.ErrChanging) {
		return err
	}
	return writeError{name, err}
}

func (s *writer) Write(p []byte) (int, error) {
	if err := s.open(); err != nil {
		return 0, err
	}
	if s.digest != nil {
		_, _ = s.digest.Write(p)
	}
	n, err := s.w.Write(p)
	s.written += int64(n)
	return n, cannotWrite(s.name, err)
}

func (s *writer) open() (err error) {
	if s.w != nil {
		return nil
	}
	w, err := s.openFile()
	if err != nil {
		return cannotWrite(s.name, err)
	}
	switch file, direct := w.(*os.File); {
	case s.isFile() && isCompressed(s.name):
		encoder, err := compress(s.name, w)
		if err != nil {
			return cannotWrite(s.name, err)
		}
		w, s.closers = encoder, append(s.closers, encoder.Close)
	case direct && terminal.Is(file) && !s.run.Colors:
		guard := terminal.NewGuard(w)
		w, s.closers = guard, append(s.closers, guard.Close)
	}
	if s.buffered {
		buffer := bufio.NewWriterSize(w, 32<<10)
		w, s.closers = buffer, append(s.closers, buffer.Flush)
	}
	s.w = w
	return nil
}

// openIfNamed makes a name that the user chose fail before the work, not after it.
func (s *writer) openIfNamed() error {
	if s.name == "" || s.inFolder {
		return nil
	}
	return s.open()
}

func (s *writer) openFile() (io.Writer, error) {
	switch {
	case s.name == "" || s.run.DryRun:
		return io.Discard, nil
	case s.stream != nil:
		safefile.WidenPipe(s.stream)
		return s.stream, nil
	case s.device:
		device, err := os.OpenFile(s.name, os.O_WRONLY, 0)
		s.closers = append(s.closers, device.Close)
		return device, err
	}
	var err error
	s.staged, err = s.run.files.Create(s.path, s.access)
	if s.inFolder && errors.Is(err, fs.ErrNotExist) {
		if err = safefile.MakeFolders(filepath.Dir(s.path), s.run.access); err == nil {
			s.staged, err = s.run.files.Create(s.path, s.access)
		}
	}
	return s.staged, err
}

// isVisible reports whether bytes have gone where others can see them.
func (s *writer) isVisible() bool {
	return s.written > 0 && !s.run.DryRun && (s.stream != nil || s.device && !strings.EqualFold(s.name, os.DevNull))
}

// flush sends every byte on to the file, so that a full disk shows before anything is replaced.
func (s *writer) flush() (err error) {
	for ; len(s.closers) > 0; s.closers = s.closers[:len(s.closers)-1] {
		err = cmp.Or(err, s.closers[len(s.closers)-1]())
	}
	return cannotWrite(s.name, err)
}

// commit waits for the disk only in place: elsewhere the input is still there to start from.
func (s *writer) commit() error {
	if err := cmp.Or(s.open(), s.flush()); err != nil || s.staged == nil {
		return err
	}
	commit := s.staged.Commit
	if s.run.InPlace {
		commit = s.staged.CommitDurably
	}
	err := commit()
	s.committed = err == nil
	return cannotWrite(s.name, err)
}

// discard drops what was not committed.
func (s *writer) discard() {
	_ = s.flush() // ends the encoder, and flushes what a terminal's guard holds
	if s.staged != nil {
		s.staged.Discard()
	}
}
