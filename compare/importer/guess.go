package importer

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/charset"
	"github.com/flatiron/flatiron/parse/record"
)

// A GuessError says that the rest of a file refutes what [Importer.Open] made
// of its start. Reading again with Options gives the right table.
type GuessError struct {
	Options parse.Options
	message string
}

func (e *GuessError) Error() string { return e.message }

func (e *GuessError) Unwrap() error { return record.ErrAmbiguous }

// A guess passes a file on, and fails once that refutes it.
type guess struct {
	refuted GuessError
	// refutes is shown the file piece by piece. No piece ends inside a character or an escape.
	refutes func(piece []byte, last bool) bool
	source  io.Reader
	held    []byte
}

// backslashesEscape falls if \\ occurs beside something that a writer of backslash escapes never writes.
func backslashesEscape(otherwise parse.Options) *guess {
	var paired, foreign bool
	return &guess{
		refuted: GuessError{otherwise, `backslashes were read as escapes, but some later ones cannot be; add --escape double if \\ is two, or --escape mixed if it is one`},
		refutes: func(piece []byte, _ bool) bool {
			for _, rest, _ := bytes.Cut(piece, []byte(`\`)); len(rest) > 0; _, rest, _ = bytes.Cut(rest[1:], []byte(`\`)) {
				paired = paired || rest[0] == '\\'
				foreign = foreign || rest[0] != '\\' && rest[0] != '"' && (rest[0] != 'N' || !endsField(rest[1:]))
			}
			for _, rest, _ := bytes.Cut(piece, []byte(`""`)); len(rest) > 0 && !foreign; _, rest, _ = bytes.Cut(rest, []byte(`""`)) {
				foreign = !endsField(rest)
			}
			return paired && foreign
		},
	}
}

// isNotUTF8 falls if the whole file is UTF-8, and more than ASCII.
func isNotUTF8() *guess {
	var beyondASCII, invalid bool
	return &guess{
		refuted: GuessError{message: "the file was read in the package's code page, but later text shows UTF-8; add --encoding utf-8"},
		refutes: func(piece []byte, last bool) bool {
			if !invalid && !ascii.Valid(piece) {
				beyondASCII, invalid = true, charset.Invalid(piece) >= 0
			}
			return last && beyondASCII && !invalid
		},
	}
}

// check settles the options beforehand if source can seek, and otherwise returns a source that may fail.
func (g *guess) check(source io.Reader, options *parse.Options) (io.Reader, error) {
	g.source = source
	seeker, ok := source.(io.Seeker)
	if !ok {
		return g, nil
	}
	start, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	for buffer := make([]byte, 64<<10); err == nil; {
		_, err = g.Read(buffer)
	}
	if errors.Is(err, &g.refuted) {
		*options = g.refuted.Options
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	_, err = seeker.Seek(start, io.SeekStart)
	return source, err
}

func (g *guess) Read(p []byte) (int, error) {
	n, err := g.source.Read(p)
	last, whole := errors.Is(err, io.EOF), n
	if !last {
		whole = 1 + bytes.LastIndexFunc(p[:n], func(r rune) bool { return r < utf8.RuneSelf && !strings.ContainsRune(`\"N`, r) })
	}
	if g.held = append(g.held, p[:whole]...); whole > 0 || last {
		if g.refutes(g.held, last) {
			return 0, &g.refuted
		}
		g.held = g.held[:0]
	}
	g.held = append(g.held, p[whole:n]...)
	return n, err
}
