package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
)

const writingCategory = "Writing (what is not given stays as it is)"

func writingFlags() []cli.Flag {
	text := func(name, usage string) cli.Flag {
		return &cli.StringFlag{Category: writingCategory, Name: name, Usage: usage}
	}
	return append([]cli.Flag{
		text("to", "write a file that `IMPORTER` loads correctly: "+importerChoices()),
		text("to-delimiter", "separate fields with `S`"),
		text("to-quote", "use the text qualifier `S`, or none"),
		text("to-escape", "use the escape style `E`: double, backslash, text, none, or a character (default: double)"),
		text("to-quote-token", "write `S` for a quote inside a value"),
		text("to-newline", "end records with `S`, or none for fixed blocks"),
		text("to-encoding", "encode in `E`; utf-8-bom adds a byte order mark"),
		text("to-null", "write `WORD` for NULL"),
		text("to-widths", "write fixed-width fields of these `WIDTHS`"),
		&cli.BoolFlag{Category: writingCategory, Name: "to-ragged", Usage: "with --to-widths, leave the last field unpadded"},
		text("quoting", "qualify `WHICH` fields: keep, minimal or all (default: keep)"),
		text("line-breaks", "replace each line break inside a value with `S`"),
	}, loadFlags()...)
}

// writingTarget returns the target that the writing flags give.
func writingTarget(c *cli.Context) (target dialect.Target, err error) {
	if target.Settings, err = dialectSettings(c, "to-"); err != nil {
		return target, err
	}
	if c.IsSet("quoting") {
		if target.Quoting, err = dialect.ParseQuoting(c.String("quoting")); err != nil {
			return target, fmt.Errorf("--quoting: %w", err)
		}
	}
	if c.IsSet("line-breaks") {
		target.LineBreaks = new(dialect.Parse(c.String("line-breaks")))
	}
	if c.IsSet("to-encoding") {
		name, bom := cutBOM(c.String("to-encoding"))
		if _, err := scan.LookupEncoding(name); err != nil {
			return target, fmt.Errorf("--to-encoding: %w", err)
		}
		if target.Encoding = name; bom {
			target.BOM = &bom
		}
	}
	return target, scan.ValidateSettings(target.Settings)
}
