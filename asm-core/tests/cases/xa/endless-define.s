#define PING PONG+1
#define PONG PING+1
        lda #PING               ;! never ends
