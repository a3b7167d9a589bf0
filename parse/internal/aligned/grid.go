// Package aligned reads tables that were printed for the eye: columns padded
// with blanks, with or without borders between them.
package aligned

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse/record"
)

// A Grid says where the columns of a printed table are.
type Grid struct {
	Columns int
	// Borders has the characters that stand between columns. It is empty where only blanks do.
	Borders string
	// Rule is the line below the header, if there is one.
	Rule string
	// Edged says that a border also begins and ends each line.
	Edged bool
	// Margins says that a blank stands at each side of a border, unless a mark says that a value goes on below.
	Margins bool
	// Padded is false only of Markdown whose borders do not line up.
	Padded bool
	// Unmarked says that the table looks as sqlite3 prints it, with no mark on a value that goes on below.
	Unmarked bool
	markdown bool
	// gap, if set, is how many blanks in a row end a cell, wherever they stand.
	gap int
	// cuts are the screen columns of the borders, or of one blank between each two columns.
	cuts []int
	// markAt is the width of a line that ends in such a mark, where no border ends lines.
	markAt int
}

// A span is a cell with its padding.
type span struct{ start, end int }

// cut returns a line's cells, or nil unless it is certain where they are.
func (g *Grid) cut(cells []span, line []byte) []span {
	if len(line) == 0 || g.endsInMark(line) {
		return nil
	}
	if g.gap > 0 {
		if cells = appendRuns(cells[:0], line, g.gap); len(cells) != g.Columns {
			return nil
		}
		return cells
	}
	plain := ascii.Valid(line)
	places := g.places(line, plain)
	if g.Borders != "" && (g.markdown || places == nil && !plain) {
		if found := bordersOf(line, g.Borders, g.markdown); len(found) == len(g.cuts) {
			places = found
		}
	}
	if places == nil {
		return nil
	}
	cells = g.between(cells[:0], line, places)
	if g.Edged {
		if len(trim(line, cells[0])) > 0 || len(trim(line, cells[len(cells)-1])) > 0 {
			return nil
		}
		cells = append(cells[:0], cells[1:len(cells)-1]...)
	}
	for _, cell := range cells {
		if g.Margins && cell.start < cell.end && (line[cell.start] != ' ' || cell.end < len(line) && line[cell.end-1] != ' ') {
			return nil
		}
	}
	return cells
}

// appendRuns appends the runs of text that are at least gap blanks apart.
func appendRuns(runs []span, line []byte, gap int) []span {
	end := -gap
	for at, c := range line {
		if c == ' ' {
			continue
		}
		if at-end >= gap {
			runs = append(runs, span{start: at})
		}
		end = at + 1
		runs[len(runs)-1].end = end
	}
	return runs
}

func (g *Grid) endsInMark(line []byte) bool {
	last, _ := utf8.DecodeLastRune(line)
	return g.markAt > 0 && strings.ContainsRune("+.↵…", last) && record.Width(string(line)) == g.markAt
}

func (g *Grid) between(cells []span, line []byte, places []int) []span {
	start := 0
	for _, at := range places {
		_, size := utf8.DecodeRune(line[at:])
		cells, start = append(cells, span{start, at}), at+size
	}
	return append(cells, span{start, len(line)})
}

func trim(line []byte, cell span) []byte { return bytes.Trim(line[cell.start:cell.end], " ") }

// A measure is how a program counts a character of so many bytes when it pads.
type measure func(r rune, size int) int

func byWidth(r rune, _ int) int    { return record.Width(string(r)) }
func byCharacter(rune, int) int    { return 1 }
func byBytes(_ rune, size int) int { return size }

// places returns the offsets of the cuts. Programs differ in how they measure
// text beyond ASCII, so all the measures that fit must give the same values.
func (g *Grid) places(line []byte, plain bool) (places []int) {
	if plain {
		return g.placesBy(line, nil)
	}
	same := func(a, b span) bool { return bytes.Equal(trim(line, a), trim(line, b)) }
	for _, m := range []measure{byWidth, byCharacter, byBytes} {
		switch found := g.placesBy(line, m); {
		case found == nil, slices.Equal(found, places):
		case places == nil, g.overshoots(line, places):
			places = found
		case g.overshoots(line, found):
		case !slices.EqualFunc(g.between(nil, line, places), g.between(nil, line, found), same):
			return nil
		}
	}
	return places
}

// overshoots reports whether the cuts miss the last value, and leave its padding inside the one before.
func (g *Grid) overshoots(line []byte, places []int) bool {
	end := slices.Index(places, len(line))
	return end >= 0 && bytes.Contains(trim(line, g.between(nil, line, places)[end]), []byte("  "))
}

// placesBy takes a nil measure for ASCII.
func (g *Grid) placesBy(line []byte, m measure) []int {
	places, at, column := make([]int, 0, len(g.cuts)), 0, 0
	for _, cut := range g.cuts {
		if m == nil {
			at, column = min(cut, len(line)), cut
		}
		for m != nil && at < len(line) {
			for ; column < cut && at < len(line)-1 && line[at] < utf8.RuneSelf; at++ {
				column++
			}
			r, size := utf8.DecodeRune(line[at:])
			width := 1
			if r >= utf8.RuneSelf {
				width = m(r, size)
			}
			if column >= cut && width > 0 {
				break
			}
			at, column = at+size, column+width
		}
		r, _ := utf8.DecodeRune(line[at:])
		switch {
		case g.Borders == "" && at == len(line) && (len(places) > 0 || len(bytes.TrimSpace(line)) > 0 || len(line) >= cut):
		case column != cut || at == len(line), g.Borders == "" && r != ' ', g.Borders != "" && !strings.ContainsRune(g.Borders, r):
			return nil
		}
		places = append(places, at)
	}
	return places
}

// bordersOf returns the offsets of the borders in a line. In Markdown, \| is none.
func bordersOf(line []byte, borders string, markdown bool) (places []int) {
	for at, r := range string(line) {
		if strings.ContainsRune(borders, r) && (!markdown || at == 0 || line[at-1] != '\\') {
			places = append(places, at)
		}
	}
	return places
}
