package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"
)

// A shape is a kind of file: what its records hold, and how they are written.
type shape struct {
	name     string
	cells    func(g generator) []string
	line     func(cells []string) string
	noHeader bool
	// lf ends lines with LF and not CRLF, and tabs says that the delimiter is one.
	lf, tabs bool
	// top is a line above the first record. page, if set, repeats the header after so many records.
	top  string
	page int
}

func (s shape) lineEnd() string {
	if s.lf {
		return "\n"
	}
	return "\r\n"
}

func (s shape) delimiter() string {
	if s.tabs {
		return "\t"
	}
	return ","
}

var (
	plain     = shape{name: "plain", cells: generator.clean, line: joined(minimal)}
	sparse    = shape{name: "sparse", cells: generator.spiced, line: joined(minimal)}
	quoted    = shape{name: "quoted", cells: generator.spiced, line: joined(doubled)}
	prose     = shape{name: "prose", cells: generator.prose, line: joined(minimal)}
	backslash = shape{name: "backslash", cells: generator.spiced, line: joined(backslashed)}
	wide      = shape{name: "wide", cells: generator.wide, line: joined(minimal)}
	fixed     = shape{name: "fixed", cells: generator.fixed, line: padded, noHeader: true}

	// A record of this shape is an order of three tagged lines.
	nested = shape{name: "nested", cells: generator.order, line: tagged, noHeader: true}

	// These are like published tables.
	numeric     = shape{name: "numeric", cells: generator.numeric, line: joined(minimal), lf: true}
	mixed       = shape{name: "mixed", cells: generator.spiced, line: joined(minimal), lf: true}
	longText    = shape{name: "long text", cells: generator.review, line: joined(minimal), lf: true}
	mostlyEmpty = shape{name: "mostly empty", cells: generator.survey, line: joined(minimal), lf: true}
	tabbed      = shape{name: "tabs", cells: generator.clean, line: func(cells []string) string { return strings.Join(cells, "\t") }, lf: true, tabs: true}

	paged   = shape{name: "paged", cells: generator.spiced, line: joined(minimal), page: 50}
	printed = shape{name: "printed", cells: generator.fixed, line: boxed, top: rule(), lf: true}
	details = shape{name: "tagged", cells: generator.detail, line: joined(minimal), noHeader: true, top: "H,20270101"}

	oneColumn = shape{name: "one column", cells: func(g generator) []string { return []string{g.words(1, 3)} }, line: joined(minimal), noHeader: true}
	digits    = shape{name: "digits", cells: generator.digits, line: joined(minimal)}
	hugeCells = shape{name: "1 MB cells", cells: generator.huge, line: joined(minimal)}
	japanese  = shape{name: "Japanese", cells: generator.japanese, line: joined(minimal)}
	rareHarm  = shape{name: "1% damaged", cells: harmed(100), line: joined(unescaped)}
	allHarm   = shape{name: "all damaged", cells: harmed(1), line: joined(unescaped)}
)

var (
	fixedWidths = []int{32, 42, 25, 16, 15, 9, 21}
	vocabulary  = strings.Fields(`valve gasket bracket north harbour street avenue steel copper blue order return
		invoice pallet café München São naïve carton spare left right pump hose lamp`)
)

type generator struct{ *rand.Rand }

func (g generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func (g generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) words(low, high int) string {
	words := make([]string, g.between(low, high))
	for i := range words {
		words[i] = g.oneOf(vocabulary...)
	}
	return strings.Join(words, " ")
}

func (g generator) clean() []string {
	return []string{
		fmt.Sprint(g.IntN(1e7)), g.words(1, 1), g.words(1, 2),
		fmt.Sprintf("20%d-%02d-%02d", g.between(10, 26), g.between(1, 12), g.between(1, 28)),
		g.words(2, 5), fmt.Sprintf("%d-%03d", g.IntN(1e4), g.IntN(1e3)), g.words(1, 1),
		fmt.Sprintf("%.2f", g.Float64()*9999), g.oneOf("Y", "N", ""), fmt.Sprint(g.IntN(100)),
		g.words(0, 6), g.oneOf("PT", "NL", "GB", "US", "DE"),
	}
}

func (g generator) spiced() []string {
	cells := g.clean()
	if g.Float64() < 0.4 {
		cells[4] += ", " + g.words(1, 2)
	}
	if g.Float64() < 0.2 {
		cells[10] += fmt.Sprintf(` %d" "%s" & co`, g.between(2, 40), g.words(1, 1))
	}
	return cells
}

func (g generator) sentences(count int) string {
	var text strings.Builder
	for range count {
		text.WriteString(g.words(4, 16) + g.oneOf(". ", ", ", ".\n", ` "quoted". `, " <b>. "))
	}
	return text.String()
}

func (g generator) prose() []string {
	return []string{fmt.Sprint(g.IntN(1e7)), g.words(1, 4), g.sentences(g.between(1, 12)), fmt.Sprint(g.IntN(6))}
}

func (g generator) huge() []string {
	return []string{fmt.Sprint(g.IntN(1e7)), g.sentences(14_000), fmt.Sprint(g.IntN(6))}
}

func (g generator) wide() (cells []string) {
	for range 40 {
		cells = append(cells, g.spiced()...)
	}
	return cells
}

func (g generator) digits() (cells []string) {
	for range 30 {
		cells = append(cells, fmt.Sprint(g.IntN(20)))
	}
	return cells
}

func (g generator) numeric() []string {
	cells := []string{fmt.Sprint(g.IntN(1e6)), fmt.Sprint(g.between(1990, 2026))}
	for range 6 {
		cells = append(cells, fmt.Sprint(g.IntN(300)), fmt.Sprintf("%.*f", g.between(1, 4), g.NormFloat64()*20))
	}
	return cells
}

// review is a paragraph on one line, which now and then quotes someone.
func (g generator) review() []string {
	var text strings.Builder
	for range g.between(3, 20) {
		if text.WriteString(g.words(4, 16) + g.oneOf(". ", ", ")); g.IntN(20) == 0 {
			text.WriteString(`"` + g.words(1, 3) + `" `)
		}
	}
	return []string{fmt.Sprint(g.IntN(1e7)), g.words(1, 4), text.String(), fmt.Sprint(g.IntN(6))}
}

func (g generator) survey() []string {
	cells := make([]string, 80)
	for range 8 {
		cells[g.IntN(len(cells))] = g.oneOf("1", "yes", g.words(1, 2))
	}
	cells[0] = fmt.Sprint(g.IntN(1e7))
	return cells
}

func (g generator) detail() []string { return append([]string{"D"}, g.spiced()...) }

func (g generator) japanese() []string {
	cells := []string{fmt.Sprint(g.IntN(1e7)), "", "", ""}
	for range g.between(6, 20) {
		cells[g.between(1, 3)] += g.oneOf("ポンプ", "竹かご", "表示", "東京都", "ソフト", "在庫", "12", ",")
	}
	return cells
}

func (g generator) fixed() (cells []string) {
	for _, width := range fixedWidths {
		cells = append(cells, strings.TrimRight(fmt.Sprintf("%.*s", width, g.words(1, 5)), " "))
	}
	return cells
}

func (g generator) order() []string { return slices.Concat(g.fixed(), g.fixed(), g.fixed()) }

// harmed puts a quoted word in one record of every so many.
func harmed(every int) func(generator) []string {
	return func(g generator) []string {
		cells := g.clean()
		if g.Float64() < 0.4 {
			cells[4] += ", " + g.words(1, 2)
		}
		if g.IntN(every) == 0 {
			cells[10] = fmt.Sprintf(`%s "%s" %s`, g.words(1, 2), g.words(1, 1), g.words(1, 2))
		}
		return cells
	}
}

func doubled(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

func backslashed(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `\"`) + `"` }

func needsQuotes(cell string) bool { return strings.ContainsAny(cell, ",\"\n") }

func minimal(cell string) string {
	if needsQuotes(cell) {
		return doubled(cell)
	}
	return cell
}

// unescaped writes as SSIS does by default.
func unescaped(cell string) string {
	if needsQuotes(cell) {
		return `"` + cell + `"`
	}
	return cell
}

func joined(write func(cell string) string) func([]string) string {
	return func(cells []string) string {
		written := make([]string, len(cells))
		for i, cell := range cells {
			written[i] = write(cell)
		}
		return strings.Join(written, ",")
	}
}

func padded(cells []string) (line string) {
	for i, cell := range cells {
		line += cell + strings.Repeat(" ", fixedWidths[i]-utf8.RuneCountInString(cell))
	}
	return line
}

// boxed writes a row as a database's client prints it, and rule is the line below its header.
func boxed(cells []string) string {
	line := "|"
	for i, cell := range cells {
		line += fmt.Sprintf(" %-*s |", fixedWidths[i], cell)
	}
	return line
}

func rule() string {
	line := "+"
	for _, width := range fixedWidths {
		line += strings.Repeat("-", width+2) + "+"
	}
	return line
}

func tagged(cells []string) string {
	n := len(fixedWidths)
	return "O" + padded(cells[:n]) + "\r\nL" + padded(cells[n:2*n]) + "\r\nL" + padded(cells[2*n:])
}
