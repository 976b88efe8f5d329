import { parseSync, Visitor } from 'oxc-parser';

/** A bundler plugin that leaves the rules' examples out. They are tests, and would be rebuilt on every start. */
export const withoutExamples = {
  name: 'without-examples',
  transform: {
    filter: { id: /src[\\/]predict[\\/]tools[\\/]/ },
    handler(code, id) {
      const spans = [];
      new Visitor({
        ObjectExpression({ properties }) {
          const named = (name) => properties.filter((property) => property.key?.name === name && !property.shorthand);
          if (named('examples').length > 0)
            spans.push(...[...named('given'), ...named('examples')].map(({ value }) => value));
        },
      }).visit(parseSync(id, code).program);
      spans.sort((a, b) => b.start - a.start);
      return spans.reduce((text, { start, end }) => `${text.slice(0, start)}[]${text.slice(end)}`, code);
    },
  },
};
