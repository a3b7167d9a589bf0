// Package terminal shows progress, and keeps data from driving the terminal.
package terminal

import (
	"bytes"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/flatiron/flatiron/parse/record"
)

// Is reports whether f is a terminal.
func Is(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// TakesColor reports whether f is a terminal that may be sent colors.
func TakesColor(f *os.File) bool {
	return Is(f) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(f)
}

// NewGuard returns a writer that passes on text, tabs and line ends, and
// escapes the rest. Closing it does not close w.
func NewGuard(w io.Writer) io.WriteCloser { return &guard{w: w} }

type guard struct {
	w io.Writer
	// held is a CR or the start of a character, whose meaning the next byte settles.
	held []byte
}

func (g *guard) Write(p []byte) (int, error) {
	text := append(g.held, p...) //nolint:gocritic // held is set below
	end := len(bytes.TrimSuffix(text, []byte("\r")))
	for i := max(0, len(text)-utf8.UTFMax); i < end; i++ {
		if !utf8.FullRune(text[i:]) {
			end = i
		}
	}
	g.held = bytes.Clone(text[end:])
	return len(p), g.show(text[:end])
}

func (g *guard) Close() error { return g.show(g.held) }

func (g *guard) show(text []byte) error {
	var shown []byte
	for len(text) > 0 {
		end := bytes.IndexAny(text, "\t\n")
		if end < 0 {
			shown = append(shown, record.Printable(string(text))...)
			break
		}
		data := text[:end]
		if text[end] == '\n' {
			data = bytes.TrimSuffix(data, []byte("\r"))
		}
		shown = append(append(shown, record.Printable(string(data))...), text[len(data):end+1]...)
		text = text[end+1:]
	}
	_, err := g.w.Write(shown)
	return err
}
