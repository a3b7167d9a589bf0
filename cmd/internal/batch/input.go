package batch

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/parse/record"
)

// An input is an open source.
type input struct {
	io.Reader
	file       *countedFile
	name       string
	rewindable bool
	decoder    io.Closer
	member     *zip.File
}

// A countedFile feeds the progress bar, and keeps the methods that let a reader use several cores.
type countedFile struct {
	*os.File
	own   atomic.Int64
	total *atomic.Int64
}

func (f *countedFile) Read(p []byte) (int, error) { return f.count(f.File.Read(p)) }

func (f *countedFile) ReadAt(p []byte, at int64) (int, error) { return f.count(f.File.ReadAt(p, at)) }

func (f *countedFile) count(n int, err error) (int, error) {
	f.own.Add(int64(n))
	f.total.Add(int64(n))
	return n, err
}

type failedInput struct{ err error }

func (f failedInput) Read([]byte) (int, error) { return 0, f.err }

// Open opens one more input, as [Run] would.
func Open(name string) (io.ReadCloser, error) {
	sources := newSource(name, name).unpack(false)
	if len(sources) > 1 {
		return nil, fmt.Errorf("the archive holds %d files; name one, as in %s", len(sources), record.Printable(sources[0].name))
	}
	in, err := sources[0].open(false, new(atomic.Int64))
	if err != nil {
		return nil, err
	}
	if file, seeks := in.Reader.(*countedFile); seeks {
		return file, nil
	}
	return in, nil
}

func (s source) open(toReplace bool, progress *atomic.Int64) (*input, error) {
	in := &input{file: &countedFile{total: progress}, name: safefile.OriginalName(s.name), rewindable: s.isRegular(), member: s.member}
	err := cmp.Or(s.err, s.refusal)
	switch {
	case err != nil:
	case s.isStdin():
		safefile.WidenPipe(os.Stdin)
		at, err := os.Stdin.Seek(0, io.SeekCurrent)
		in.file.File, in.rewindable = os.Stdin, in.rewindable && err == nil && at == 0
	case s.isRegular():
		in.file.File, err = safefile.OpenInput(s.path(), toReplace)
	case toReplace:
		err = safefile.ErrNotRegular
	default:
		in.file.File, err = os.Open(s.name)
	}
	if err != nil {
		return nil, err
	}
	if err := in.begin(); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

func (in *input) begin() error {
	switch {
	case in.member != nil:
		decoder, err := openMember(in.member)
		in.Reader, in.decoder = decoder, decoder
		_, _ = in.file.count(int(in.member.CompressedSize64), nil) // the progress bar moves a member at a time
		return err
	case isCompressed(in.name):
		decoder, err := decompress(in.name, in.file)
		in.Reader, in.decoder = decoder, decoder
		return err
	case in.rewindable:
		in.Reader = in.file
	default:
		in.Reader = struct{ io.Reader }{in.file}
	}
	return nil
}

func (in *input) rewind() error {
	if _, err := in.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if in.decoder != nil {
		in.decoder.Close()
	}
	in.file.total.Add(-in.file.own.Swap(0))
	return in.begin()
}

func (in *input) Close() error {
	if in.decoder != nil {
		in.decoder.Close()
	}
	return in.file.Close()
}

// copyStart copies the first bytes of a file, decompressed. It ignores locks.
func copyStart(w io.Writer, path string, size int64) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	in := &input{file: &countedFile{File: file, total: new(atomic.Int64)}, name: path}
	defer in.Close()
	if err := in.begin(); err != nil {
		return 0, err
	}
	return io.Copy(w, io.LimitReader(in, size))
}

func fileStartsWith(path, prefix string) bool {
	var start strings.Builder
	if isRegularFile(path) {
		_, _ = copyStart(&start, path, int64(len(prefix)))
	}
	return start.String() == prefix
}
