package batch

import (
	"archive/zip"
	"cmp"
	"io/fs"
	"os"
	"time"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

// A source is one input file, or an argument that led to none.
type source struct {
	name string
	// relative is the path below the folder or pattern that led to the file.
	relative string
	info     fs.FileInfo
	access   safefile.Access
	seen     time.Time
	err      error
	// A member has the info and access of its archive.
	archive string
	member  *zip.File
	// refusal is why a file that is there cannot be read.
	refusal error
}

func newSource(name, relative string) source {
	s := source{name: name, relative: relative, seen: time.Now()}
	if name == standardStream {
		name, s.name, s.relative = "/dev/stdin", "stdin", ""
		s.info, s.err = os.Stdin.Stat()
	} else {
		s.info, s.err = os.Stat(name)
	}
	if s.isRegular() {
		s.access = safefile.AccessOf(name, s.info)
	}
	return s
}

func (s source) isStdin() bool { return s.relative == "" && s.info != nil }

func (s source) isRegular() bool { return s.err == nil && s.info.Mode().IsRegular() }

// path is the file that holds the source.
func (s source) path() string { return cmp.Or(s.archive, s.name) }

// size is how many bytes reading the source takes from its file.
func (s source) size() int64 {
	if s.member != nil {
		return int64(s.member.CompressedSize64)
	}
	return s.info.Size()
}
