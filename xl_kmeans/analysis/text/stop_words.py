"""The words of each language that say nothing of a topic, without their accents.

These are only the words that hold a sentence together. Published lists go on to words such as
"system", "interest" and "bill", which are the very topic of many tickets and courses.
"""

_WORDS = {
    "english": """
        a about above across after again against all almost along already also although always am
        among an and another any anyone anything are aren around as at be became because become
        been before being below between beyond both but by can cannot could couldn did didn do does
        doesn doing don done down during e each eg either else enough etc even ever every everyone
        everything few for from further g get gets getting got had hadn has hasn have haven having
        he her here hers herself him himself his how however i ie if in including into is isn it
        its itself just least less let like ll made make makes many may me might more most much
        must my myself neither never no nor not nothing now of off often on once one only onto or
        other others our ours ourselves out over own per please quite rather re really s same
        several shall she should shouldn since so some someone something still such t than that
        the their theirs them themselves then there therefore these they this those though through
        throughout thus to together too toward towards under until up upon us ve very via was wasn
        we well were weren what whatever when where whether which while who whom whose why will
        with within without won would wouldn yet you your yours yourself
    """,
    "spanish": """
        a al algo algunas algunos ante antes aqui asi aun cada como con contra cual cuales cuando
        de del desde donde durante e el ella ellas ellos en entre era eran eres es esa esas ese eso
        esos esta estan estar estas este esto estos estoy fue fueron ha haber han has hasta hay he
        la las le les lo los mas me mi mis mismo mucho muchos muy nada ni no nos nosotros nuestra
        nuestro o os otra otras otro otros para pero poco por porque puede que quien se sea ser si
        sido sin sobre solo somos son su sus tal tambien tan tanto te tiene tienen toda todas todo
        todos tu tus u un una unas uno unos usted y ya yo
    """,
    "french": """
        a afin ai ainsi alors apres au aussi autre autres aux avait avant avec avez avoir avons c
        ca car ce cela celle celui ces cet cette ceux chaque chez comme comment d dans de depuis
        des donc dont du elle elles en encore entre est et etaient etait ete etes etre eu fait il
        ils j je l la le les leur leurs lors lui m ma mais me meme mes moi mon n ne ni non nos
        notre nous on ont ou par pas pendant peu peut plus pour pourquoi qu quand que quel quelle
        qui s sa sans se ses si son sont sous suis sur t ta te tes toi ton tous tout toute toutes
        tres trop tu un une vers vos votre vous y
    """,
    "german": """
        aber alle allem allen aller alles als also am an auch auf aus bei beim bin bis da damit
        dann das dass dein dem den denn der des die dies diese diesem diesen dieser dieses doch
        dort du durch ein eine einem einen einer eines er es etwas fur gegen habe haben hat hatte
        hier ich ihm ihn ihnen ihr ihre im immer in ins ist ja jede jeder kann kein keine konnen
        man mehr mein meine mich mir mit muss nach nicht nichts noch nun nur ob oder ohne schon
        sehr sein seine seit sich sie sind so soll sowie uber um und uns unser unsere unter viel
        vom von vor war waren warum was weil wenn wer werden wie wieder wir wird wo wurde zu zum
        zur zwischen
    """,
    "portuguese": """
        a ao aos apos aqui as ate cada com como da das de dela dele depois do dos e ela elas ele
        eles em entre era essa esse esta estao estas este estes estou eu foi foram ha isso isto ja
        lhe mais mas me mesmo meu minha muito na nao nas nem no nos nossa nosso num numa o onde os
        ou outro outros para pela pelas pelo pelos pode por porque qual quando que quem sao se sem
        ser seu seus so sobre sua suas tambem tem ter toda todas todo todos um uma voce
    """,
    "italian": """
        a ad agli ai al alla alle allo anche ancora che chi ci come con cosa cui d da dai dal dalla
        degli dei del dell della delle dello di dopo dove e ed era essere fra gli ha hanno ho i il
        in io l la le lei lo loro lui ma mi mia mio molto ne negli nei nel nell nella nelle noi non
        nostro o ogni per perche piu puo quale quando quella quello questa queste questi questo se
        sei senza si sia siamo solo sono stata stato su sua sue sui sul sulla suo ti tra troppo tu
        tutti tutto un una uno vi voi
    """,
    "dutch": """
        aan al alle alles als bij daar dan dat de deze die dit doen door dus een en er erg geen had
        heb hebben heeft heel hem het hier hij hoe hun iets ik in is je jij jouw kan kunnen maar me
        meer met mij mijn moet na naar niet niets nog nu of om omdat onder ons onze ook op over te
        tegen toen tot tussen u uit uw van veel voor waar want waren was wat we wel werd wie wij
        wil worden wordt zal ze zich zij zijn zo zonder zou
    """,
}

STOP_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
