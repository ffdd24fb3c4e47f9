import js from '@eslint/js';

// tsc, which knows what the joined files share, checks for undefined and unused names.
export default [
    js.configs.recommended,
    { rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local', argsIgnorePattern: '^_' }], eqeqeq: 'error', 'prefer-const': 'error' } },
    { files: ['assets/script/*.js'], languageOptions: { sourceType: 'script' }, rules: { 'prefer-const': 'off' } },
];
