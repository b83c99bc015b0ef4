#endif                          ;? has no `#if`
        nop                     ;= EA
