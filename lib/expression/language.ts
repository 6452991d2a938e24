import type * as Ohm from "ohm-js";
import { checkText } from "./limits.js";
import { listOf, type Place, placeIn, TextError } from "./tree.js";

export type Node = Ohm.Node;

/**
 * What each rule of a grammar is read as. Without an action, a lexical rule is read as its text, any other as its
 * first child, and a repetition, an option or a list as an array.
 */
export type Actions = Record<string, (this: Node, ...children: Node[]) => unknown>;

export function read<T>(node: Node): T {
  return node.read() as T;
}

export function placeOf({ source }: Node): Place {
  return placeIn(source.sourceString, source.startIdx + source.contents.search(/\S|$/));
}

const DEFAULT_ACTIONS: Actions = {
  NonemptyListOf: (first, _, rest) => [read(first), ...read<unknown[]>(rest)],
  EmptyListOf: () => [],
};

/** An Ohm grammar with its actions. It inherits both from its parent, and is built when it first parses. */
export class Language {
  private built?: { grammar: Ohm.Grammar; semantics: Ohm.Semantics };
  private readonly actions: Actions;

  constructor(
    private readonly source: string,
    actions: Actions,
    private readonly parent?: Language,
    /** Whether its grammar adds `--` to `lineComment`. */
    private readonly dashComments = false,
  ) {
    this.actions = { ...(parent?.actions ?? DEFAULT_ACTIONS), ...actions };
  }

  /** Reads a whole text as one rule. Throws a TextError. */
  parse<T>(text: string, rule: string): T {
    checkText(text, this.dashComments);
    const { grammar, semantics } = this.build();
    const match = grammar.match(text, rule);
    if (match.failed()) throw syntaxError(text, match);
    return read<T>(semantics(match) as Node);
  }

  private build(): NonNullable<Language["built"]> {
    if (this.built) return this.built;
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- Parsing is synchronous, and most flows need none.
    const ohm = require("ohm-js") as typeof Ohm;
    const parent = this.parent?.build().grammar;
    // Ohm's caseInsensitive takes no rule's parameter, so it is put in at each keyword.
    const source = this.source.replace(/keyword<("[^"]+")>/g, "whole<caseInsensitive<$1>>");
    const grammar = ohm.grammar(source, parent && { [parent.name]: parent });
    const { actions } = this;
    const semantics = grammar.createSemantics().addOperation<unknown>("read", {
      _iter: (...children) => children.map(read),
      _terminal() {
        return this.sourceString;
      },
      _nonterminal(...children) {
        if (Object.hasOwn(actions, this.ctorName)) return actions[this.ctorName].apply(this, children);
        return this.isLexical() ? this.sourceString : read(children[0]);
      },
    });
    return (this.built = { grammar, semantics });
  }
}

/** Ohm documents these, but its typings lack them. */
interface Failed {
  getRightmostFailurePosition(): number;
  getRightmostFailures(): object[];
}

function syntaxError(text: string, match: Ohm.MatchResult): TextError {
  const failed = match as unknown as Failed;
  const offset = failed.getRightmostFailurePosition();
  const expected = failed
    .getRightmostFailures()
    .map((failure) => String(failure).replace(" (case-insensitive)", "").replace("end of input", "the end"))
    .filter((what) => !what.startsWith("not "));
  const word = /^(?:[\p{L}\d_.]{1,30}|.)/su.exec(text.slice(offset))?.[0];
  const found = word === undefined ? "the text ends" : `found ${JSON.stringify(word)}`;
  return new TextError(
    placeIn(text, offset),
    `expected ${listOf([...new Set(expected)].sort()) || "something else"}, but ${found}`,
  );
}
