//go:build integration && unix

package importer_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/scan"
)

// A scriptTrial is a script as it is written to a file, and the table that it should make.
type scriptTrial struct {
	Script, name string
	// table is empty if it is named after the file.
	table string
	// names are those of the input, and notes say how they change.
	names []string
	notes string
	rows  table
}

// scriptTrials leaves out the paths, names and encodings that are refused.
func scriptTrials(t *testing.T, name string) (trials []*scriptTrial) {
	dir, i := workDir(t), lookup(t, name)
	add := func(kind, file string, all table, o normalize.Options) {
		o.LoadPath = filepath.Join(dir, fmt.Sprint(len(trials)), file)
		o.To, o.LoadFormat, o.Settings, o.Header, o.Skip, o.Encoding = i, importer.ClientScript, scan.CSV().Pin(), new(true), new(0), "utf-8"
		var out bytes.Buffer
		result, err := normalize.Run(t.Context(), &out, strings.NewReader(spell(rand.New(rand.NewPCG(1, 1)), all, ",", "\n", 0)), o)
		if errors.Is(err, importer.ErrUnloadable) || o.LoadTable != "" && i.CheckLoad(importer.LoadOptions{Table: o.LoadTable}) != nil {
			return
		}
		check(t, err)
		check(t, os.MkdirAll(filepath.Dir(o.LoadPath), 0o755))
		check(t, os.WriteFile(o.LoadPath, out.Bytes(), 0o644))
		trials = append(trials, &scriptTrial{result.LoadScript, kind, o.LoadTable, all[0], fmt.Sprint(result.Plan.Notes()), all[1:]})
	}
	names := hostileNames(name != "mysql" && name != "spark")
	add("names", "names.csv", table{names, slices.Repeat([]string{"x"}, len(names))}, normalize.Options{})
	isWide := make(table, 3)
	for n := range 300 {
		// Values of 40 bytes are the longest that InnoDB keeps in the row.
		isWide[0], isWide[1], isWide[2] = append(isWide[0], fmt.Sprint("column ", n)), append(isWide[1], fmt.Sprintf("%040d", n)), append(isWide[2], strings.Repeat("é", n+1))
	}
	add("300 columns", "wide.csv", isWide, normalize.Options{})
	small := table{{"id", "item"}, {"1", "nut"}}
	for _, file := range []string{
		`o'b "é" [1] {a,b} $x;.txt`, `a\b*?.csv`, "_u.txt", ".hidden", "sqlite_x.csv", "pg_class.csv", "select.csv", "2024.csv", "a:b.csv", "d:e/f.csv", "_d/-1.csv",
		"a%20b#c.csv", "${env:X} $(x) `x`.csv", "продажи 😀.csv", strings.Repeat("長", 70) + ".csv", "a\nb.csv", "trailing .csv ",
	} {
		add("path "+file, file, small, normalize.Options{})
	}
	for _, table := range []string{"Order", "my table", `a"b'c`, "a`b]", "x; DROP TABLE y; --", `a\b`, "-x", ":v $$ ${x}", "Größe", "/*", strings.Repeat("t", 63)} {
		add("table "+table, "t.csv", small, normalize.Options{LoadTable: table})
	}
	for _, e := range codePages() {
		plan, err := i.Plan(csvFile(1, "\n"), dialect.Target{Encoding: e.String()})
		if err == nil {
			add("encoding "+e.String(), "e.csv", repertoire(e, plan.Target), normalize.Options{Target: dialect.Target{Encoding: e.String()}})
		}
	}
	if len(trials) < 15 {
		t.Fatalf("only %d trials were not refused", len(trials))
	}
	return trials
}

func codePages() (all []scan.Encoding) {
	for _, pages := range [][2]int{{37, 1258}, {10000, 10007}, {20127, 20127}, {20866, 20866}, {21866, 21866}, {28591, 28606}, {51932, 51932}, {54936, 54936}, {65001, 65001}} {
		for page := pages[0]; page <= pages[1]; page++ {
			if e, err := scan.LookupEncoding(fmt.Sprint(page)); err == nil && e.CodePage() == page {
				all = append(all, e)
			}
		}
	}
	return all
}

// repertoire has each character of the basic plane that would be written, and a few beyond.
func repertoire(e scan.Encoding, target dialect.Target) table {
	var text []rune
	for r := ' '; r < 0x10100; r++ {
		value := []byte(string(r))
		if _, bad := e.Encode(nil, value); bad < 0 && string(r) != "\uFFFD" && string(r) != null && (target.Admit == nil || target.Admit(dialect.Cell{Value: value, Columns: 2}) == nil) {
			text = append(text, r)
		}
	}
	all := table{{"id", "text"}}
	// A second byte that looks like a backslash or a quote matters most at the end of a value.
	for chunk := range slices.Chunk(text, 7) {
		all = append(all, []string{fmt.Sprint(len(all)), string(chunk)})
	}
	return all
}

func (s *scriptTrial) judge(t *testing.T, got loadedTable) {
	if s.table != "" && !strings.EqualFold(got.name, s.table) || len(got.columns) != len(s.names) {
		t.Fatalf("made %q with %d columns:\n%.2000s", got.name, len(got.columns), s.Script)
	}
	for n, name := range s.names {
		if got.columns[n] != name && !strings.Contains(s.notes, fmt.Sprintf("column %d, %q, is loaded as %q", n+1, name, got.columns[n])) {
			t.Errorf("%q became %q with no word", name, got.columns[n])
		}
	}
	byFirst := func(a, b []string) int { return cmp.Compare(a[0], b[0]) }
	slices.SortFunc(got.rows, byFirst)
	slices.SortFunc(s.rows, byFirst)
	if len(got.rows) != len(s.rows) {
		t.Fatalf("loaded %d rows of %d:\n%.2000s", len(got.rows), len(s.rows), s.Script)
	}
	wrong := 0
	for n := 0; n < len(s.rows) && wrong < 3; n++ {
		if !slices.Equal(got.rows[n], s.rows[n]) {
			wrong++
			t.Errorf("loaded %+.100q\n  want %+.100q", got.rows[n], s.rows[n])
		}
	}
}
