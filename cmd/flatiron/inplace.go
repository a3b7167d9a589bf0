package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
)

func inPlaceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Category: filesCategory, Name: "in-place", Usage: "replace each input, keeping the original as FILE.bak"},
		&cli.BoolFlag{Category: filesCategory, Name: "no-backup", Usage: "with --in-place, keep no original"},
		&cli.BoolFlag{Category: filesCategory, Name: "again", Usage: "with --in-place, convert a file even if it may have been converted before"},
	}
}

// settings lists the flags that shape a converted file. It leaves out those that
// only decide whether a file gets through, which people add before they rerun a batch.
func settings(c *cli.Context) (list []string) {
	neutral := []string{"rejects", "max-rejects", "min-records", "report", "strict", "pad", "max-record", "engine", "load-script", "load-table"}
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		if !c.IsSet(name) || slices.Contains(neutral, name) || flag.(cli.CategorizableFlag).GetCategory() == filesCategory {
			continue
		}
		for _, value := range givenValues(c, name) {
			list = append(list, name+"="+canonicalValue(name, value))
		}
	}
	return list
}

// describesInput is true of a setting that could misread a converted file. UTF-8 cannot: it is checked.
func describesInput(setting string) bool {
	name, value, _ := strings.Cut(setting, "=")
	if name == "encoding" {
		value, _ = cutBOM(value)
		encoding, err := scan.LookupEncoding(value)
		return err != nil || !encoding.IsUTF8()
	}
	return name == "unwrap" || slices.Contains(namesOf(readingFlags()), name)
}

// canonicalValue gives equal values one spelling, as for cp1252 and 1252.
func canonicalValue(flag, value string) string {
	switch strings.TrimPrefix(flag, "to-") {
	case "delimiter", "quote", "newline":
		return dialect.ParseOptional(value)
	case "encoding":
		if encoding, err := scan.LookupEncoding(value); err == nil {
			return encoding.String()
		}
	}
	return value
}
