package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
)

func readingFlags() []cli.Flag {
	const category = "Reading (what is not given is detected)"
	text := func(name, usage string, aliases ...string) cli.Flag {
		return &cli.StringFlag{Category: category, Name: name, Aliases: aliases, Usage: usage}
	}
	toggle := func(name, usage string) cli.Flag { return &cli.BoolFlag{Category: category, Name: name, Usage: usage} }
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "contract", TakesFile: true, Usage: "require the dialect, columns and types in the contract `FILE`; other flags override it"},
		text("table", "read only the table `NAME`: a tag, a record of the schema, or a number"),
		text("delimiter", "fields are separated by `S`: any string, or tab, comma, semicolon, pipe", "d"),
		text("quote", "the text qualifier is `S`: any string, or dquote, squote, none"),
		text("escape", "the escape style `E`: double, backslash, mixed (both), text (database dumps), none, or a character"),
		text("quote-token", "`S`, such as &quot;, stands for a quote inside a value"),
		text("newline", "records end with `S`, or none for fixed blocks (default: CRLF or LF)"),
		text("encoding", "the input is in `E`, a name or a code page number (default: by BOM, else UTF-8)"),
		toggle("header", "the first record names the columns"),
		toggle("no-header", "the first record is data"),
		text("fields", "comma-separated column `NAMES` for a file with no header; with --header, the header must match"),
		&cli.IntFlag{Category: category, Name: "skip", Usage: "the first `N` lines are not part of the table"},
		&cli.IntFlag{Category: category, Name: "skip-last", Usage: "the last `N` lines, not counting blank ones, are not part of the table"},
		text("trailer", "fail unless the last line matches the .NET `PATTERN`, which may capture a record count and column totals"),
		&cli.Int64Flag{Category: category, Name: "min-records", Usage: "fail a file with fewer than `N` records"},
		&cli.StringSliceFlag{Category: category, Name: "comment", KeepSpace: true, Usage: "a line that begins with `S` is not part of the table (repeatable)"},
		toggle("skip-empty", "leave out records whose cells are all empty"),
		toggle("trim", "drop spaces and tabs around fields, outside any qualifiers"),
		text("null", "an unqualified `WORD` is NULL (default: an unqualified empty field)"),
		text("widths", "read fixed-width fields of these `WIDTHS`, such as 20,10,20"),
		toggle("ragged", "with --widths, the last field may be short"),
		text("max-record", "refuse a record longer than `SIZE` (default: 64MiB)"),
	}
}

func readingOptions(c *cli.Context) (parse.Options, error) {
	settings, err := dialectSettings(c, "")
	if err != nil {
		return parse.Options{}, err
	}
	settings.Trim = c.Bool("trim")
	o := parse.Options{
		Settings: settings, SkipLast: c.Int("skip-last"), SkipEmpty: c.Bool("skip-empty"),
	}
	for _, mark := range c.StringSlice("comment") {
		if mark != "" {
			o.Comments = append(o.Comments, dialect.Parse(mark))
		}
	}
	o.Encoding, _ = cutBOM(c.String("encoding"))
	switch header, none := c.Bool("header"), c.Bool("no-header"); {
	case header && none:
		return o, errors.New("--header and --no-header contradict each other")
	case header || none:
		o.Header = &header
	}
	if c.IsSet("fields") {
		for name := range strings.SplitSeq(c.String("fields"), ",") {
			o.Fields = append(o.Fields, strings.TrimSpace(name))
		}
	}
	o.NoFooter = c.IsSet("skip-last") && o.SkipLast == 0
	if c.IsSet("skip") {
		o.Skip = new(c.Int("skip"))
	}
	if o.Trailer = c.String("trailer"); o.Trailer == "" && c.IsSet("trailer") {
		return o, errors.New("--trailer needs a pattern")
	}
	if o.Table, o.LineNumbers = c.String("table"), c.Bool("line-numbers"); o.Table == "" && c.IsSet("table") {
		return o, errors.New("--table needs a name or a number")
	}
	if c.IsSet("min-records") {
		o.MinRecords = new(c.Int64("min-records"))
	}
	if c.IsSet("max-record") {
		if o.MaxRecord, err = parseSize(c.String("max-record")); err != nil {
			return o, fmt.Errorf("--max-record: %w", err)
		}
	}
	if o.Contract, err = loadContract(c); err != nil {
		return o, err
	}
	vetted := o
	if usesSchema(c) && o.Blocks() {
		vetted.Newline = nil // The schema, which is not loaded yet, has the widths.
	}
	return o, vetted.Validate()
}

// dialectSettings reads the flags that reading and writing share, after a prefix such as "to-".
func dialectSettings(c *cli.Context, prefix string) (s dialect.Settings, err error) {
	given := func(name string, read func(string) string) *string {
		if !c.IsSet(prefix + name) {
			return nil
		}
		return new(read(c.String(prefix + name)))
	}
	s.Delimiter, s.Quote = given("delimiter", dialect.ParseOptional), given("quote", dialect.ParseOptional)
	// The NULL word is taken as typed, since the usual one is \N.
	s.Newline, s.Null = given("newline", dialect.ParseOptional), given("null", func(word string) string { return word })
	if s.Blocks() && c.String(prefix+"newline") == "" {
		return s, fmt.Errorf("--%snewline: the line end is empty; for fixed blocks, say none", prefix)
	}
	s.QuoteToken, s.Ragged = dialect.Parse(c.String(prefix+"quote-token")), c.Bool(prefix+"ragged")
	if c.IsSet(prefix + "escape") {
		escape, err := dialect.ParseEscape(c.String(prefix + "escape"))
		if err != nil {
			return s, fmt.Errorf("--%sescape: %w", prefix, err)
		}
		if s.Quote != nil && *s.Quote != "" && escape.Char == *s.Quote {
			escape = dialect.Escape{Doubled: true}
		}
		s.Escape = &escape
	}
	if c.IsSet(prefix + "widths") {
		if s.Widths, err = parseWidths(c.String(prefix + "widths")); err != nil {
			return s, fmt.Errorf("--%swidths: %w", prefix, err)
		}
	}
	return s, nil
}

func parseWidths(list string) (widths []int, err error) {
	for item := range strings.SplitSeq(list, ",") {
		width, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil || width < 1 || width > parse.DefaultMaxRecord {
			return nil, fmt.Errorf("%q is not a width: give whole numbers between commas, such as 20,10,20", item)
		}
		widths = append(widths, width)
	}
	return widths, nil
}

// parseSize reads a number of bytes with an optional K, M or G, each a power of 1024.
func parseSize(text string) (int, error) {
	digits, shift := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I"), 0
	for i, unit := range []string{"K", "M", "G"} {
		if rest, found := strings.CutSuffix(digits, unit); found {
			digits, shift = rest, 10*(i+1)
			break
		}
	}
	size, err := strconv.Atoi(strings.TrimSpace(digits))
	if err != nil || size < 1 || size > parse.LargestMaxRecord>>shift {
		return 0, fmt.Errorf("%q is not a size from 1 byte to 1GiB, such as 500K or 128MiB", text)
	}
	return size << shift, nil
}

// cutBOM reads an encoding's name that may end in -bom, or in Python's -sig.
func cutBOM(name string) (encoding string, bom bool) {
	for _, suffix := range []string{"-bom", "-sig"} {
		if encoding, bom = strings.CutSuffix(strings.ToLower(name), suffix); bom {
			return encoding, true
		}
	}
	return name, false
}
