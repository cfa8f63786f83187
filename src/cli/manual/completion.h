/* Prints each shell's completion from the tables that --help uses. */
#ifndef CLI_MANUAL_COMPLETION_H
#define CLI_MANUAL_COMPLETION_H

void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

#endif
