package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/parse"
)

const againstPrefix = "against-"

// againstFlags include a hidden twin of each reading flag.
func againstFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringFlag{
			Category: diffCategory, Name: "against", TakesFile: true,
			Usage: "compare with the table in `FILE`. It has its own reading flags: --against-delimiter, --against-encoding and so on",
		},
		&cli.StringFlag{Category: diffCategory, Name: "against-as", TakesFile: true, Usage: "that file was written by normalize --to `IMPORTER`"},
	}
	for _, reading := range readingFlags() {
		if name := againstPrefix + reading.Names()[0]; takesValue(reading) {
			flags = append(flags, &cli.StringFlag{Name: name, Hidden: true})
		} else {
			flags = append(flags, &cli.BoolFlag{Name: name, Hidden: true})
		}
	}
	return flags
}

// againstOptions reads the twins of the reading flags as if they were those.
func againstOptions(c *cli.Context) (parse.Options, error) {
	set := flag.NewFlagSet("against", flag.ContinueOnError)
	set.Bool("strict", c.Bool("strict"), "")
	for _, reading := range readingFlags() {
		if err := reading.Apply(set); err != nil {
			return parse.Options{}, err
		}
		if name := reading.Names()[0]; c.IsSet(againstPrefix + name) {
			if set.Set(name, c.String(againstPrefix+name)) != nil {
				return parse.Options{}, fmt.Errorf("--%s%s needs a whole number", againstPrefix, name)
			}
		}
	}
	options, err := diffOptions(cli.NewContext(c.App, set, nil))
	if err != nil {
		return options, fmt.Errorf("the file given with --against: %w", err)
	}
	return options, nil
}

// An otherFile is the second file of a comparison.
type otherFile struct {
	name    string
	open    func(context.Context, io.Reader, parse.Options) (*parse.Reader, error)
	options parse.Options
	rules   compare.AgainstOptions
	// unpinned says that only the first file was given reading flags.
	unpinned bool
}

func againstComparison(c *cli.Context) (how comparison, err error) {
	other := otherFile{name: c.String("against"), open: parse.Open}
	switch {
	case other.name == "":
		return how, errors.New("name the second file with --against")
	case c.IsSet("as"):
		return how, errors.New("--against compares two files, so it takes no --as; use --against-as for a file that was written for an importer")
	case c.NArg() > 1:
		return how, errors.New("--against compares one file with one other")
	case other.name == "-" && (c.NArg() == 0 || c.Args().First() == "-"):
		return how, errors.New("only one of the two files can be standard input")
	}
	if other.options, err = againstOptions(c); err != nil {
		return how, err
	}
	if c.IsSet("against-as") {
		as, err := importerNamed(c, "against-as")
		if err != nil {
			return how, err
		}
		other.open = as.Open
	}
	other.rules = compare.AgainstOptions{
		Nulls:          c.IsSet("null") || c.IsSet("against-null"),
		OptionalHeader: slices.ContainsFunc([]string{"no-header", "fields", "against-no-header", "against-fields", "against-as"}, c.IsSet),
	}
	other.unpinned = len(givenReadingFlags(c)) > 0 && !slices.ContainsFunc(c.LocalFlagNames(), func(name string) bool {
		return strings.HasPrefix(name, againstPrefix)
	})
	return comparison{compare.Subject{Against: other.shownName()}, []string{other.name}, other.compare}, headerForKey(c)
}

func (o *otherFile) shownName() string {
	if o.name == "-" {
		return "stdin"
	}
	return o.name
}

func (o *otherFile) compare(ctx context.Context, in io.Reader, options parse.Options, t *compare.Tally) error {
	source, err := batch.Open(o.name)
	if err != nil {
		return inFile{o.shownName(), err}
	}
	defer source.Close()
	first, err := parse.Open(ctx, in, options)
	if err != nil {
		return err
	}
	second, err := o.open(ctx, source, o.options)
	if err != nil {
		return inFile{o.shownName(), err}
	}
	err = t.CompareFiles(ctx, first, second, o.rules)
	if t.DamagedRecords > 0 && o.unpinned {
		t.Notes = append(t.Notes, "the reading flags apply to the first file only; the second has --against-encoding and so on")
	}
	late, isLate := errors.AsType[*parse.LateEvidenceError](err)
	inOther := errors.As(err, new(*compare.AgainstError))
	switch {
	case isLate && o.name == "-":
		err = late.Err // standard input cannot be read again
	case isLate && inOther:
		o.options.Settings = late.Settings
	}
	if inOther {
		return inFile{o.shownName(), err}
	}
	return err
}
