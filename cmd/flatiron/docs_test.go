package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func docPages(t *testing.T) []string {
	var pages []string
	for _, pattern := range []string{"README.md", "docs/*.md"} {
		matches, err := filepath.Glob(repositoryPath(t, pattern))
		check(t, err)
		pages = append(pages, matches...)
	}
	return pages
}

// fencedBlocks returns the text of a page's blocks in one language.
func fencedBlocks(t *testing.T, page, language string) (blocks []string) {
	text := strings.ReplaceAll(readFile(t, page), "\r\n", "\n")
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// TestDocs runs each page's console blocks in order, beside a copy of the samples.
func TestDocs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("console blocks are written for sh")
	}
	for _, page := range docPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			check(t, os.CopyFS(filepath.Join(root, "testdata"), os.DirFS(repositoryPath(t, "testdata"))))
			for _, block := range fencedBlocks(t, page, "console") {
				for _, example := range strings.Split("\n"+block, "\n$ ")[1:] {
					line, want, _ := strings.Cut(example, "\n")
					// The test binary stands in for the program that `go run` would build.
					shell := exec.Command("sh", "-c", strings.ReplaceAll(line, "go run ./cmd/flatiron", "flatiron"))
					shell.Dir = root
					got, _ := shell.CombinedOutput() // examples show failures too
					if asShown(string(got)) != asShown(want) {
						t.Errorf("$ %s\nprinted:\n%s\nbut the page shows:\n%s", line, got, want)
					}
				}
			}
		})
	}
}

func TestLinksInTheDocs(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, page := range docPages(t) {
		for _, match := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target := readFile(t, filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page))))
			isAnchor := func(title []string) bool {
				return strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(title[1], "")), " ", "-") == match[2]
			}
			if match[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(target, -1), isAnchor) {
				t.Errorf("%s links to %s#%s, which is no heading", page, match[1], match[2])
			}
		}
	}
}

// asShown drops the blanks that a reader cannot see.
func asShown(text string) string {
	return strings.TrimRight(regexp.MustCompile(`[ \r]+\n`).ReplaceAllString(text, "\n"), " \r\n")
}

// commandsPage is the reference of flags, with those that several commands share listed once.
func commandsPage() string {
	var flags []flagDoc
	takenBy := map[string][]string{}
	identity := func(flag flagDoc) string { return flag.label() + flag.usage }
	for _, command := range commands() {
		for _, flag := range flagDocs(command) {
			if takenBy[identity(flag)] == nil {
				flags = append(flags, flag)
			}
			takenBy[identity(flag)] = append(takenBy[identity(flag)], command.Name)
		}
	}
	takers := func(flag flagDoc) string { return strings.Join(takenBy[identity(flag)], ", ") }

	page := "# Commands\n\n<!-- Generated from --help by: go test ./cmd/flatiron -run CommandsPage -update -->\n\n" +
		"```text\n" + conventions + "\n```\n\n" +
		"Each command is listed with its own flags, and the [shared flags](#shared-flags) follow. `flatiron COMMAND --help` adds examples.\n"
	for _, command := range commands() {
		own := slices.DeleteFunc(slices.Clone(flags), func(flag flagDoc) bool { return takers(flag) != command.Name })
		page += fmt.Sprintf("\n## %s\n\n```text\n%s: %s\n\n%s```\n", command.Name, synopsis(command), command.Usage, flagList(own))
	}
	page += "\n## Shared flags\n"
	shared := slices.DeleteFunc(flags, func(flag flagDoc) bool { return len(takenBy[identity(flag)]) == 1 })
	slices.SortStableFunc(shared, func(a, b flagDoc) int { return len(takenBy[identity(b)]) - len(takenBy[identity(a)]) })
	for _, category := range groupBy(shared, func(flag flagDoc) string { return flag.category }) {
		var lists []string
		for _, group := range groupBy(category, takers) {
			lists = append(lists, takers(group[0])+":\n"+flagList(group))
		}
		page += fmt.Sprintf("\n### %s\n\n```text\n%s```\n", category[0].category, strings.Join(lists, "\n"))
	}
	return page
}

func TestHelpBeginsWithTheCommonFlags(t *testing.T) {
	for _, command := range commands() {
		var first []string
		for _, flag := range flagGroups(command)[0] {
			first = append(first, flag.name())
		}
		if !slices.Equal(first, commonFlags[command.Name]) {
			t.Errorf("the help of %s begins with %v, want %v", command.Name, first, commonFlags[command.Name])
		}
	}
}

func TestCommandsPageIsCurrent(t *testing.T) {
	want := commandsPage()
	page := repositoryPath(t, "docs/commands.md")
	if *update {
		writeFile(t, page, want)
	}
	if asShown(readFile(t, page)) != asShown(want) {
		t.Error("docs/commands.md is out of date; run: go test ./cmd/flatiron -run CommandsPage -update")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o666))
}
