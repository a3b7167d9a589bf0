package main

import (
	"fmt"
	"strings"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
)

// A job is a row of a table.
type job struct {
	// args are flatiron's, between spaces. INPUT stands for the input's path.
	args  string
	shape shape
	check check
	// prepare, if set, rewrites the shape into the input, a file with the extension.
	prepare, extension string
	// yardstick is the shape that xsv reads, if not the same.
	yardstick *shape
	piped     bool
	// slow jobs get a tenth of the input.
	slow bool
}

func (j job) name() string {
	name := "`" + j.args + "`"
	if j.prepare != "" {
		name += " after `" + strings.TrimPrefix(j.prepare, "normalize ") + "`"
	}
	if compressed(j.extension) {
		name = "`" + j.args + "` from " + j.extension
	}
	if j.piped {
		name += " from a pipe"
	}
	return strings.ReplaceAll(name, "|", `\|`)
}

const (
	ssis     = "normalize --to ssis"
	contract = "--contract cmd/bench/sparse.json"
	swap     = "normalize --to-quote |~|"
	widths   = "--widths 32,42,25,16,15,9,21"
)

var holdsSwap = holdsDialect(dialect.Settings{Quote: new("|~|")})

var headlineJobs = []job{
	{args: ssis, shape: numeric, check: holdsCSV},
	{args: ssis, shape: mixed, check: holdsCSV},
	{args: ssis, shape: longText, check: holdsCSV},
	{args: swap, shape: plain, check: holdsSwap},
	{args: swap, shape: sparse, check: holdsSwap},
	{args: swap, shape: wide, check: holdsSwap},
	{args: swap, shape: quoted, check: holdsSwap},
	{args: swap, shape: prose, check: holdsSwap},
	{args: "normalize", shape: backslash, yardstick: &quoted, check: holdsCSV},
	{args: "parse", shape: sparse, check: holdsXML},
	{args: "parse", shape: quoted, check: holdsXML},
	{args: "parse " + widths, shape: fixed, yardstick: &sparse, check: holdsXML},
	{args: "parse --check", shape: quoted, check: isEmpty},
	{args: "diff", shape: sparse, check: countsDamage},
	{args: "check " + contract, shape: sparse, check: countsRecords},
	{args: "parse --format jsonl", shape: sparse, check: holdsJSON},
	{args: "profile", shape: sparse, check: countsRecords},
}

var positionalJobs = []job{
	{args: "parse " + widths, shape: fixed, check: holdsXML},
	{args: "parse " + nestedSchema, shape: nested, check: holdsXML},
}

var startUpJobs = []job{
	{args: swap, shape: sparse, check: holdsSwap},
	{args: "parse", shape: sparse, check: holdsXML},
	{args: "diff", shape: sparse, check: countsDamage},
}

// shapeJobs have only a shape, on which each of everydayJobs is run.
var shapeJobs = []job{
	{shape: numeric}, {shape: mixed}, {shape: longText}, {shape: mostlyEmpty}, {shape: tabbed},
	{shape: digits}, {shape: prose}, {shape: japanese}, {shape: oneColumn}, {shape: hugeCells},
}

func everydayJobs(s shape) []job {
	jobs := []job{
		{args: ssis, check: holdsDialect(dialect.Settings{Delimiter: new(s.delimiter())})},
		{args: swap, check: holdsDialect(dialect.Settings{Delimiter: new(s.delimiter()), Quote: new("|~|")})},
		{args: "check", check: countsRecords},
		{args: "parse", check: holdsXML},
		{args: "diff", check: countsRecords},
	}
	for i := range jobs {
		// A table of text does not prove its header.
		jobs[i].shape, jobs[i].args = s, fmt.Sprint(jobs[i].args, " --header=", !s.noHeader)
	}
	return jobs
}

var escaped = dialect.Settings{Escape: &dialect.Escape{Char: `\`}}

var writingJobs = []job{
	{args: "normalize", shape: sparse, check: holdsCSV},
	{args: "normalize --quoting minimal", shape: quoted, check: holdsCSV},
	{args: "normalize --quoting all", shape: sparse, check: holdsCSV},
	{args: "normalize --to-delimiter <#>", shape: sparse, check: holdsDialect(dialect.Settings{Delimiter: new("<#>")})},
	{args: "normalize --to-widths 7,7,15,10,39,8,7,7,2,2,47,2 --to csv --skip 1 --no-header", shape: plain, check: holdsTable(parse.Options{
		Settings: dialect.Settings{Widths: []int{7, 7, 15, 10, 39, 8, 7, 7, 2, 2, 47, 2}}, Header: new(false)})},
	{args: "normalize --to postgres", shape: sparse, check: holdsCSV},
	{args: ssis + " " + contract, shape: sparse, check: holdsCSV},
	{args: "normalize --to mysql", shape: sparse, check: holdsDialect(dialect.Settings{Null: new(`\N`), Escape: escaped.Escape})},
	{args: "normalize --to hive", shape: sparse, check: holdsDialect(dialect.Settings{Delimiter: new("\x01"), Quote: new(""), Null: new(`\N`)})},
	{args: "normalize --to bulk-insert", shape: sparse, check: holdsTable(parse.Options{
		Settings: dialect.Settings{Delimiter: new("~|^"), Quote: new(""), Newline: new("~#^\r\n")}, Header: new(false)})},
	{args: "normalize --to excel", shape: sparse, check: holdsWorkbook, slow: true},
	{args: "normalize --to-encoding utf-16", shape: sparse, check: holdsTable(parse.Options{Encoding: "utf-16"})},
	{args: "normalize --to-encoding 1252", shape: sparse, check: holdsTable(parse.Options{Encoding: "1252"})},
	{args: "normalize --to-encoding 932", shape: japanese, check: holdsTable(parse.Options{Encoding: "932"})},
	{args: "assemble --header", prepare: "parse", extension: ".xml", shape: sparse, check: holdsCSV},
}

var readingJobs = []job{
	{args: swap, shape: sparse, check: holdsSwap, piped: true},
	{args: swap, prepare: "normalize", extension: ".gz", shape: sparse, check: holdsSwap},
	{args: swap, prepare: "normalize", extension: ".zst", shape: sparse, check: holdsSwap},
	{args: "normalize --to csv", prepare: swap, shape: quoted, check: holdsCSV},
	{args: "normalize --to csv", prepare: "normalize --to-escape text --to-delimiter tab", shape: mixed, check: holdsCSV},
	{args: "normalize --to csv", shape: paged, yardstick: &sparse, check: holdsCSV},
	{args: "normalize --to csv", shape: printed, yardstick: &sparse, check: holdsCSV},
	{args: "normalize --to csv --table D", shape: details, yardstick: &sparse, check: holdsCSV},
	{args: "normalize --to csv " + widths, shape: fixed, yardstick: &sparse, check: holdsCSV},
	{args: "normalize --to csv --encoding utf-16", prepare: "normalize --to-encoding utf-16", shape: sparse, check: holdsCSV},
	{args: "normalize --to csv --encoding 1252", prepare: "normalize --to-encoding 1252", shape: sparse, check: holdsCSV},
	{args: "normalize --to csv --encoding 932", prepare: "normalize --to-encoding 932", shape: japanese, check: holdsCSV},
	{args: "parse --validate " + nestedSchema, shape: nested, yardstick: &sparse, check: holdsXML},
	{args: "normalize", shape: rareHarm, yardstick: &sparse, check: holdsCSV},
	{args: "normalize", shape: allHarm, yardstick: &sparse, check: holdsCSV, slow: true},
	{args: `normalize --find (?<=,)n/a(?=,) --replace -`, shape: sparse, check: holdsCSV, slow: true},
	{args: "normalize --engine regex", shape: sparse, check: holdsCSV, slow: true},
}

var auditJobs = []job{
	{args: "diff --format json", shape: sparse, check: countsDamage},
	{args: "diff --format html", shape: sparse, check: countsDamage},
	{args: "diff --all", shape: sparse, check: countsDamage, slow: true},
	{args: "diff --against INPUT", shape: sparse, check: countsRecords},
	{args: "diff " + nestedSchema, shape: nested, yardstick: &sparse, check: mentions(func(in *input) int { return 3 * in.records })},
	{args: "diff --as ssis", shape: sparse, check: countsRecords},
	{args: "diff --as ssis-2008", shape: sparse, check: countsRecords},
	{args: "diff --as bulk-insert", shape: sparse, check: countsRecords},
	{args: "diff --as spark", shape: sparse, check: countsRecords},
	{args: "diff --as excel", shape: sparse, check: countsRecords},
}
