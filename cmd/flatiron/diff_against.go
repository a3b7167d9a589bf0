package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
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
			Usage: "compare with the table in `FILE`, whose reading flags are --against-delimiter, --against-encoding and so on",
		},
		&cli.StringFlag{Category: diffCategory, Name: "against-as", TakesFile: true, Usage: "the --against file was written by normalize --to `IMPORTER`"},
	}
	for _, reading := range readingFlags() {
		name := againstPrefix + reading.Names()[0]
		if _, repeatable := reading.(*cli.StringSliceFlag); repeatable {
			flags = append(flags, &cli.StringSliceFlag{Name: name, Hidden: true})
		} else if takesValue(reading) {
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
	for _, reading := range readingFlags() {
		if err := reading.Apply(set); err != nil {
			return parse.Options{}, err
		}
		name := reading.Names()[0]
		for _, value := range givenValues(c, againstPrefix+name) {
			if set.Set(name, value) != nil {
				return parse.Options{}, fmt.Errorf("--%s%s needs a whole number", againstPrefix, name)
			}
		}
	}
	options, err := readingOptions(cli.NewContext(c.App, set, nil))
	if err != nil {
		return options, fmt.Errorf("the file given with --against: %w", err)
	}
	return options, nil
}

func againstComparison(c *cli.Context) (_ comparison, err error) {
	name := c.String("against")
	switch {
	case name == "":
		return nil, errors.New("name the second file with --against")
	case c.IsSet("as"):
		return nil, errors.New("--against compares two files, so it takes no --as; use --against-as for a file that was written for an importer")
	case c.NArg() > 1:
		return nil, errors.New("--against compares one file with one other")
	case name == "-" && (c.NArg() == 0 || c.Args().First() == "-"):
		return nil, errors.New("only one of the two files can be standard input")
	}
	other := compare.Other{Name: name}
	if name == "-" {
		other.Name = "stdin"
	}
	if other.Options, err = againstOptions(c); err == nil && c.IsSet("against-as") {
		other.WrittenFor, err = importerNamed(c, "against-as")
	}
	return func(ctx context.Context, in io.Reader, o compare.Options) (*compare.Summary, error) {
		var files []io.Closer
		defer func() {
			for _, file := range files {
				file.Close()
			}
		}()
		other := other
		source, err := batch.Open(name)
		if err != nil {
			return new(compare.Summary), inFile{other.Name, err}
		}
		other.Source, files = source, append(files, source)
		// A compressed file cannot seek, but can be opened again.
		other.Reopen = func(name string) io.Reader {
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				if file, err := batch.Open(name); err == nil {
					files = append(files, file)
					return file
				}
			}
			return strings.NewReader("")
		}
		summary, err := compare.Against(ctx, in, other, o)
		if summary.AgainstFailed {
			err = inFile{other.Name, err}
		}
		return summary, err
	}, err
}
