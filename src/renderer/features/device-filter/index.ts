export { FilterBar, useUrlFilter } from './filter-bar';
export { SearchFilterBar } from './search-filter-bar';
export { TagsField, TagsPicker } from './tags-field';
